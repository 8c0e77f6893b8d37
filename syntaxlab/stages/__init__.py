"""The steps that the notebooks take. Each applies a study's parameters and saves in its run folder."""

from syntaxlab.stages.dependency.analysing import compare_methods, effects, find_trends, vote
from syntaxlab.stages.dependency.constructions.counting import count_constructions
from syntaxlab.stages.dependency.constructions.results import Constructions
from syntaxlab.stages.dependency.discoveries import Discoveries
from syntaxlab.stages.dependency.discovering import discover
from syntaxlab.stages.dependency.evaluating import Evaluation
from syntaxlab.stages.dependency.measuring import measure
from syntaxlab.stages.dependency.models import Panel, load_parsers
from syntaxlab.stages.dependency.parsing import describe_parsers, parse
from syntaxlab.stages.dependency.questioning import Questions
from syntaxlab.stages.dependency.reading import Reading, read_sentences
from syntaxlab.stages.dependency.results import Results
from syntaxlab.stages.dependency.sampling import draw_sample
from syntaxlab.stages.dependency.training import describe_models, train
from syntaxlab.stages.dependency.validating import draw_sheets, read_sheets
from syntaxlab.stages.estimates import Estimates
from syntaxlab.stages.export import extract_sentences
from syntaxlab.stages.preview import Preview
from syntaxlab.stages.reviewing import TokenReview
from syntaxlab.stages.reviews import Reviews

__all__ = [
    "Constructions",
    "Discoveries",
    "Estimates",
    "Evaluation",
    "Panel",
    "Preview",
    "Questions",
    "Reading",
    "Results",
    "Reviews",
    "TokenReview",
    "compare_methods",
    "count_constructions",
    "describe_models",
    "describe_parsers",
    "discover",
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
