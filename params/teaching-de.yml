# The German text from which starter-encoder teaches starter-biaffine, in starters-taught.yml.

corpora:
  parliament:
    source: ${SYNTAXLAB_DATA:-../data}/parliament/deuparl*
    language: de

parsers: [starter-encoder]
notebooks: [01_prepare_corpus, 05_parse_and_measure]

seed: 2
length_bins: [4, 12, 20, 28, 36, 44]
bin_width: 8
periods: [1860, 1900, 1950, 1990]
per_cell: 700
