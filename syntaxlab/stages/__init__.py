"""The steps that the notebooks take. Each applies a study's parameters and saves in its run folder."""

from syntaxlab.stages.analysing import find_trends, vote
from syntaxlab.stages.measuring import measure
from syntaxlab.stages.parsing import Panel, describe_parsers, load_parsers, parse
from syntaxlab.stages.reading import Reading, read_sentences
from syntaxlab.stages.sampling import draw_sample

__all__ = [
    "Panel",
    "Reading",
    "describe_parsers",
    "draw_sample",
    "find_trends",
    "load_parsers",
    "measure",
    "parse",
    "read_sentences",
    "vote",
]
