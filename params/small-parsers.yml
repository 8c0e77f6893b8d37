# Small Stanza, CRF2o and TowerParse-style parsers for English: trained, scored and attacked.
# docs/data.md says how to get the data. XLM-R (1.1 GB) is downloaded once.

seed: 1
attack_sentences: 500

train:
  small-stanza:
    kind: stanza
    language: en
    treebank: ${SYNTAXLAB_DATA:-../data}/ud/en-train.conllu.gz
    dev: ${SYNTAXLAB_DATA:-../data}/ud/en-dev.conllu.gz
    settings: {epochs: 3}
  small-crf2o:
    kind: crf2o
    language: en
    treebank: ${SYNTAXLAB_DATA:-../data}/ud/en-train.conllu.gz
    dev: ${SYNTAXLAB_DATA:-../data}/ud/en-dev.conllu.gz
    settings: {epochs: 3}
  small-towerparse:
    kind: towerparse
    language: en
    treebank: ${SYNTAXLAB_DATA:-../data}/ud/en-train.conllu.gz
    dev: ${SYNTAXLAB_DATA:-../data}/ud/en-dev.conllu.gz
    settings: {epochs: 3}

corpora:
  English:
    language: en
    parsers: [small-stanza, small-crf2o, small-towerparse]
    treebanks:
      EWT test: ${SYNTAXLAB_DATA:-../data}/ud/en-test.conllu.gz
    targets:
      Speeches (stand-in for Hansard): ${SYNTAXLAB_DATA:-../data}/ud/en-speeches.conllu.gz
    sheets: ${SYNTAXLAB_DATA:-../data}/annotation/hansard.csv
