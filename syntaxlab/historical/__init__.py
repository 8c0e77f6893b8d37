"""The steps of notebooks 11 to 14. Each applies a study's `historical` section, and saves in its run folder."""

from syntaxlab.stages.constituency.books import Books
from syntaxlab.stages.constituency.counting import Counts
from syntaxlab.stages.constituency.evaluating import BracketEvaluation as Evaluation
from syntaxlab.stages.constituency.parsing import parse_books
from syntaxlab.stages.constituency.reviewing import Review
from syntaxlab.stages.constituency.training import describe_constituency as describe_models
from syntaxlab.stages.constituency.training import train_constituency as train
from syntaxlab.stages.constituency.treebank import PreparedTreebank

__all__ = ["Books", "Counts", "Evaluation", "PreparedTreebank", "Review", "describe_models", "parse_books", "train"]
