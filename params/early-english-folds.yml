# Two folds of the preset `strong`, trained briefly. Together they are tested on every question and imperative of the
# treebank. Run: python benchmarks/early_english.py params/early-english-folds.yml runs/folds --folds
historical:
  treebank: ${SYNTAXLAB_DATA:-../data}/pceec2
  models:
    brief: {preset: strong, with_function_tags: all, with_empty_categories: true, settings: {epochs: 4}}
  folds: 2
