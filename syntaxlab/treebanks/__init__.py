"""Dependency treebanks: reading, writing and fetching them."""

from syntaxlab.dependency.reading import read_treebank
from syntaxlab.dependency.trees import Parsed
from syntaxlab.dependency.writing import write_treebank
from syntaxlab.treebanks.fetching import fetch_treebank

__all__ = ["Parsed", "fetch_treebank", "read_treebank", "write_treebank"]
