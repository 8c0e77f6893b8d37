# Kulick and Ryant's conditions with the preset cpu, and folds. docs/early-english-results.md has the results.
historical:
  treebank: ${SYNTAXLAB_DATA:-../data}/pceec2  # or `pceec2`, which is fetched; or the folder of your PPCEME
  books: ${SYNTAXLAB_DATA:-../data}/eebo/p5
  exclude_verbs: [have]

  models:
    full: {preset: cpu}
    small:
      train_words: 50000
      settings: &small {epochs: 4, checks_per_epoch: 1, batch_words: 500, learning_rate: 0.004}
    small-no-function-tags: {train_words: 50000, with_function_tags: false, settings: *small}
    small-modern: {train_words: 50000, pretraining: modern, settings: *small}
    small-adapted: {train_words: 50000, pretraining: adapted, settings: *small}
    quick: {train_words: 600000, settings: {epochs: 1, checks_per_epoch: 1}}

  folds: 2
  fold_model: quick
