# The rise of do-support in the letters of PCEEC2, from its gold trees. It takes a minute or two.
# `pceec2` is fetched once (docs/search.md); a folder of .psd files of your own works too.
# It has 84 files, and the gallery's figures rest on 74 of them (docs/data.md), so yours will differ.
historical:
  treebank: pceec2
  exclude_verbs: [have]  # main-verb have takes no do in this period; add know_class to leave out know, doubt and the like
