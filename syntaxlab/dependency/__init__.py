"""Sentences, dependency trees and CoNLL-U. `metrics`, `text` and `treebanks` export what is public of them."""
