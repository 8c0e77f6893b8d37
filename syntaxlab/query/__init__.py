"""Searching bracketed trees with CorpusSearch's query files, and dependency trees with Grew's requests."""

from syntaxlab.query.corpussearch.commands import parse_query, read_query
from syntaxlab.query.corpussearch.definitions import QUERIES
from syntaxlab.query.corpussearch.model import Query
from syntaxlab.query.corpussearch.searching import Found, Treebank
from syntaxlab.query.grew.searching import DependencyTreebank, Matches
from syntaxlab.query.predicates import code_trees
from syntaxlab.query.reviewing import exclude_verbs, read_rejected

__all__ = [
    "QUERIES",
    "DependencyTreebank",
    "Found",
    "Matches",
    "Query",
    "Treebank",
    "code_trees",
    "exclude_verbs",
    "parse_query",
    "read_query",
    "read_rejected",
]
