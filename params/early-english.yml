# Kulick and Ryant on a CPU: train on a Penn treebank, evaluate, parse EEBO and count do-support in it.
# docs/early-english-results.md has the results and the times. On a GPU, see params/early-english-gpu.yml.
# The results rest on 74 of PCEEC2's 84 files, and on 31 books. docs/data.md says how to get just those.
historical:
  treebank: ${SYNTAXLAB_DATA:-../data}/pceec2  # or `pceec2`, which is fetched; or the folder of your PPCEME
  books: ${SYNTAXLAB_DATA:-../data}/eebo/p5
  exclude_verbs: [have]

  models:
    # The first parses the books. To have only this one, delete the others, and `folds` below.
    full: {preset: cpu}
    # The paper's conditions, at one reduced size
    small:
      train_words: 50000
      settings: &small {epochs: 4, checks_per_epoch: 1, batch_words: 500, learning_rate: 0.004}
    small-no-function-tags: {train_words: 50000, with_function_tags: false, settings: *small}
    small-modern: {train_words: 50000, pretraining: modern, settings: *small}
    small-adapted: {train_words: 50000, pretraining: adapted, settings: *small}

  folds: 3
  fold_model: small
