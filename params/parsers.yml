# Can the starter parsers be trusted on parliamentary debates? (Chen et al., sections 4.1 and 5.1)
# The files lie under $SYNTAXLAB_DATA, or else under data/ beside params/; docs/data.md says how to get each.
# In the place of a treebank's file you can name it, as UD_English-EWT, and it is fetched.

corpora:
  English:
    source: ${SYNTAXLAB_DATA:-../data}/parliament/hansard-speeches.csv.gz
    language: en
    treebanks:
      EWT test: ${SYNTAXLAB_DATA:-../data}/ud/en-test.conllu.gz
    targets:          # gold trees of text like the corpus's; these are from GUM, which Stanza has learnt from
      Speeches (stand-in for Hansard): ${SYNTAXLAB_DATA:-../data}/ud/en-speeches.conllu.gz
    sheets: ${SYNTAXLAB_DATA:-../data}/annotation/hansard.csv
  German:
    source: ${SYNTAXLAB_DATA:-../data}/parliament/deuparl-passages.csv.gz
    language: de
    treebanks:
      GSD test: ${SYNTAXLAB_DATA:-../data}/ud/de-test.conllu.gz
    targets:
      1790s prose (stand-in for DeuParl): ${SYNTAXLAB_DATA:-../data}/ud/de-1790s.conllu.gz
    sheets: ${SYNTAXLAB_DATA:-../data}/annotation/deuparl.csv

parsers: [starter-biaffine, starter-stackptr, starter-spacy]
seed: 1
attack_sentences: 2000

# The corpora's own sentences, for the attacks without gold trees.
length_bins: [10, 20, 30]
periods: [1860, 1930, 1980]
per_cell: 50

notebooks: [01_prepare_corpus, 04_evaluate_parsers]
