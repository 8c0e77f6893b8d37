"""Dependency trees, and the 15 metrics of Chen et al. (section 5)."""

from syntaxlab.metrics.conllu import read_conllu
from syntaxlab.metrics.measuring import Measurement, measure
from syntaxlab.metrics.trees import Tree, Word
from syntaxlab.names import METRICS, MORE_METRICS

__all__ = ["METRICS", "MORE_METRICS", "Measurement", "Tree", "Word", "measure", "read_conllu"]
