"""Dependency treebanks: reading, writing and fetching them."""

from syntaxlab.treebanks.fetching import fetch_treebank
from syntaxlab.treebanks.parsed import Parsed, read_treebank, write_treebank

__all__ = ["Parsed", "fetch_treebank", "read_treebank", "write_treebank"]
