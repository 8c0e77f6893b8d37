"""The steps that the notebooks take. Each applies a study's parameters and saves in its run folder."""

from syntaxlab.stages.analysing import compare_methods, effects, find_trends, vote
from syntaxlab.stages.evaluating import Evaluation
from syntaxlab.stages.export import extract_sentences
from syntaxlab.stages.measuring import measure
from syntaxlab.stages.models import Panel, load_parsers
from syntaxlab.stages.parsing import describe_parsers, parse
from syntaxlab.stages.questioning import Questions
from syntaxlab.stages.reading import Reading, read_sentences
from syntaxlab.stages.results import Results
from syntaxlab.stages.sampling import draw_sample
from syntaxlab.stages.training import describe_models, train
from syntaxlab.stages.validating import draw_sheets, read_sheets

__all__ = [
    "Evaluation",
    "Panel",
    "Questions",
    "Reading",
    "Results",
    "compare_methods",
    "describe_models",
    "describe_parsers",
    "draw_sample",
    "draw_sheets",
    "effects",
    "extract_sentences",
    "find_trends",
    "load_parsers",
    "measure",
    "parse",
    "read_sentences",
    "read_sheets",
    "train",
    "vote",
]
