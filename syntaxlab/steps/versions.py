"""The version of each step whose results are stored.

A stored result is reused while its inputs, its model, its arithmetic and this number stay the same. So raise a number
whenever that step's output changes, and only then: users must repeat the step, which for parsing can take weeks.
tests/test_step_versions.py fails if an output changes and its number does not.
"""

VERSIONS = {
    "segment": 1,  # paragraphs to sentences and words
    "tag": 1,
    "annotate": 1,  # lemmas and features
    "parse": 1,
    "brackets": 1,  # parsing into Penn-style trees
    "measure": 1,
    "books": 2,  # EEBO's files to sentences
    "treebank": 2,  # a Penn treebank, simplified for training
    "hits": 3,  # a study's queries over a file of Penn-style trees
    "held-out": 1,  # a construction's tokens in a model's held-out trees
    "extent": 1,  # the size and the years of such a file
    "review": 2,  # the sentences of a file of Penn-style trees, from which a review draws
    "convert": 1,  # Penn-style trees to dependencies
    "trees": 2,  # all of a corpus's trees, as `parse` keeps them
    "index": 1,  # a Penn treebank's arrays, for searching
}
