# Kulick and Ryant at full size, with fine-tuned encoders. Untested on a GPU: see docs/early-english.md.
device: cuda
historical:
  treebank: ${SYNTAXLAB_DATA:-../data}/pceec2  # or the folder of your PPCEME
  books: ${SYNTAXLAB_DATA:-../data}/eebo/p5
  exclude_verbs: [have]

  models:
    adapted: {preset: gpu, pretraining: adapted}
    modern: {preset: gpu, pretraining: modern}
    plain: {preset: gpu}
    plain-no-function-tags: {preset: gpu, with_function_tags: false}
    # An encoder that is adapted already is used as it is:
    # macberth: {preset: gpu, pretraining: modern, settings: {encoder: emanjavacas/MacBERTh}}

  folds: 10
  fold_model: adapted
