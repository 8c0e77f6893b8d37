# How the starter models were trained. Their model card, syntaxlab/starters/README.md, describes the data.
# The two `-modern` models are not shipped: starters-taught.yml makes starter-biaffine from them.
# Each text model's network for lemmas and features was added by a later run of this file, which kept its tokenizer and
# tagger. `make starters` in a new run folder trains those afresh too, and so changes every study's sample.

seed: 1

train:
  en-text:
    kind: text
    language: en
    treebank: ${SYNTAXLAB_DATA:-../data}/ud/en-train.conllu.gz
    dev: ${SYNTAXLAB_DATA:-../data}/ud/en-dev.conllu.gz
    settings: {epochs: 10, check_every: 2, precision: int8}
  de-text:
    kind: text
    language: de
    treebank: ${SYNTAXLAB_DATA:-../data}/ud/de-train.conllu.gz
    dev: ${SYNTAXLAB_DATA:-../data}/ud/de-dev.conllu.gz
    split_hyphens: true
    settings: {epochs: 40, check_every: 8, dropout: 0.33, precision: int8}
  en-modern:
    kind: biaffine
    language: en
    treebank: ${SYNTAXLAB_DATA:-../data}/ud/en-train.conllu.gz
    dev: ${SYNTAXLAB_DATA:-../data}/ud/en-dev.conllu.gz
    settings: {epochs: 80, check_every: 10, batch_words: 3000, dropout: 0.33, layers: 3, precision: int8}
  de-modern:
    kind: biaffine
    language: de
    treebank: ${SYNTAXLAB_DATA:-../data}/ud/de-train.conllu.gz
    dev: ${SYNTAXLAB_DATA:-../data}/ud/de-dev.conllu.gz
    split_hyphens: true
    settings: {epochs: 120, check_every: 10, batch_words: 2000, dropout: 0.33, layers: 3, precision: int8}
  en-stackptr:
    kind: stackptr
    language: en
    treebank: ${SYNTAXLAB_DATA:-../data}/ud/en-train.conllu.gz
    dev: ${SYNTAXLAB_DATA:-../data}/ud/en-dev.conllu.gz
    settings: {epochs: 80, check_every: 10, batch_words: 3000, dropout: 0.33, precision: int8}
  de-stackptr:
    kind: stackptr
    language: de
    treebank: ${SYNTAXLAB_DATA:-../data}/ud/de-train.conllu.gz
    dev: ${SYNTAXLAB_DATA:-../data}/ud/de-dev.conllu.gz
    split_hyphens: true
    settings: {epochs: 120, check_every: 10, batch_words: 2000, dropout: 0.33, precision: int8}
  en-spacy:
    kind: spacy
    language: en
    treebank: ${SYNTAXLAB_DATA:-../data}/ud/en-train.conllu.gz
    dev: ${SYNTAXLAB_DATA:-../data}/ud/en-dev.conllu.gz
    settings: {epochs: 20, check_every: 2, precision: int8}
  de-spacy:
    kind: spacy
    language: de
    treebank: ${SYNTAXLAB_DATA:-../data}/ud/de-train.conllu.gz
    dev: ${SYNTAXLAB_DATA:-../data}/ud/de-dev.conllu.gz
    split_hyphens: true
    settings: {epochs: 20, check_every: 2, dropout: 0.2, precision: int8}
  en-encoder:
    kind: encoder
    language: en
    treebank: ${SYNTAXLAB_DATA:-../data}/ud/en-train.conllu.gz
    dev: ${SYNTAXLAB_DATA:-../data}/ud/en-dev.conllu.gz
    settings:
      encoder: FacebookAI/roberta-base
      encoder_revision: e2da8e2f811d1448a5b465c236feacd80ffbac7b
      encoder_layers: 9
      epochs: 16
      check_every: 2
      noise: 0.05
      precision: int8
  de-encoder:
    kind: encoder
    language: de
    treebank: ${SYNTAXLAB_DATA:-../data}/ud/de-train.conllu.gz
    dev: ${SYNTAXLAB_DATA:-../data}/ud/de-dev.conllu.gz
    split_hyphens: true
    settings:
      encoder: deepset/gbert-base
      encoder_revision: d50cb1df9660ff2de1af8a5362d322b3d5a1a28a
      encoder_layers: 11
      epochs: 24
      check_every: 2
      batch_words: 600
      dropout: 0.33
      noise: 0.05
      precision: int8
