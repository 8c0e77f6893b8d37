"""Cleaning, segmenting, tokenizing, tagging and filtering text."""

from syntaxlab.dependency.sentences import Sentence

__all__ = ["Sentence"]
