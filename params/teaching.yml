# The text from which starter-encoder teaches starter-biaffine. The trees go to runs/teaching/parses/.
# docs/data.md says where the parliaments' samples come from.

corpora:
  presidents:
    source: sotu
    language: en
  commons:
    source: ${SYNTAXLAB_DATA:-../data}/parliament/hansard*
    language: en
  reichstag:
    source: ${SYNTAXLAB_DATA:-../data}/parliament/deuparl*
    language: de

parsers: [starter-encoder]
notebooks: ["01", "05"]

seed: 2
length_bins: [4, 12, 20, 28, 36, 44]
bin_width: 8
periods: [1790, 1830, 1870, 1900, 1930, 1960, 1990]
per_cell: 250
