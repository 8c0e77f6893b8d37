# How starter-biaffine was taught. It goes on from the `-modern` models of starters.yml, and learns from the same gold
# trees and from those that starter-encoder gives to the text of teaching-en.yml and teaching-de.yml. Run those first.

seed: 1

train:
  en-taught:
    kind: biaffine
    language: en
    treebank: ${SYNTAXLAB_DATA:-../data}/ud/en-train.conllu.gz
    dev: ${SYNTAXLAB_DATA:-../data}/ud/en-dev.conllu.gz
    start: ../runs/starters/models/en-modern
    taught:
      - ../runs/teaching-en/parses/presidents.starter-encoder.conllu
      - ../runs/teaching-en/parses/parliament.starter-encoder.conllu
    settings: {epochs: 4, batch_words: 2000, learning_rate: 0.0015, dropout: 0.3, layers: 3, noise: 0.08, precision: int8}
  en-biaffine:  # a last, gentle stretch on the gold trees alone
    kind: biaffine
    language: en
    treebank: ${SYNTAXLAB_DATA:-../data}/ud/en-train.conllu.gz
    dev: ${SYNTAXLAB_DATA:-../data}/ud/en-dev.conllu.gz
    start: en-taught
    settings: {epochs: 3, batch_words: 3000, learning_rate: 0.0005, dropout: 0.33, layers: 3, noise: 0.08, precision: int8}
  de-biaffine:
    kind: biaffine
    language: de
    treebank: ${SYNTAXLAB_DATA:-../data}/ud/de-train.conllu.gz
    dev: ${SYNTAXLAB_DATA:-../data}/ud/de-dev.conllu.gz
    split_hyphens: true
    start: ../runs/starters/models/de-modern
    taught: ../runs/teaching-de/parses/parliament.starter-encoder.conllu
    settings: {epochs: 7, batch_words: 1500, learning_rate: 0.002, layers: 3, noise: 0.08, follow_dev: true, precision: int8}
