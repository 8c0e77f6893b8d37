"""Dependency parsers, one adapter a library, behind one protocol."""

from syntaxlab.parsers.protocol import Parse, Parser
from syntaxlab.parsers.registry import load_parser

__all__ = ["Parse", "Parser", "load_parser"]
