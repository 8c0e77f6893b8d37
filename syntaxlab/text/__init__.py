"""Cleaning, segmenting, tokenizing, tagging and filtering text."""

from syntaxlab.text.protocol import Sentence

__all__ = ["Sentence"]
