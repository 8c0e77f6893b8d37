# British and German parliamentary debates, as in Chen et al., with spaCy's parsers.
# docs/your-corpus.md says where to get the corpora. Put them under data/ beside params/, or change the paths.

corpora:
  English:
    source:           # any mix of files, folders, patterns and archives
      - ../data/parliament/hansard-*
    language: en
    parsers: [spacy:en_core_web_sm, spacy:en_core_web_md]
  German:
    source:
      - ../data/parliament/deuparl*
      - ../data/parliament/bundestag
    language: de
    parsers: [spacy:de_core_news_sm]

seed: 1
length_bins: [5, 10, 15, 20, 30, 40]
periods: [1860, 1900, 1920, 1950, 1970, 2000]
per_cell: 150
method: paper
