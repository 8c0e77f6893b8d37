# The English text from which starter-encoder teaches starter-biaffine, in starters-taught.yml.

corpora:
  presidents:
    source: sotu
    language: en
  parliament:
    source: ${SYNTAXLAB_DATA:-../data}/parliament/hansard*
    language: en

parsers: [starter-encoder]
notebooks: [01_prepare_corpus, 05_parse_and_measure]

seed: 2
length_bins: [4, 12, 20, 28, 36, 44]
bin_width: 8
periods: [1790, 1830, 1870, 1900, 1930, 1960, 1990]
per_cell: 140
