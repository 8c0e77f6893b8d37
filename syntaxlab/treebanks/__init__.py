"""Dependency treebanks: reading, writing and fetching them."""

from syntaxlab.dependency.parsed import Parsed, read_treebank, write_treebank
from syntaxlab.treebanks.fetching import fetch_treebank

__all__ = ["Parsed", "fetch_treebank", "read_treebank", "write_treebank"]
