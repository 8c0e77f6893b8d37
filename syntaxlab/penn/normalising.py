"""Treebank trees made ready for a parser, as in section 2.1 and appendix A.1 of Kulick and Ryant."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache

from syntaxlab.files import File
from syntaxlab.names import FUNCTION_TAGS
from syntaxlab.penn.bracketing import Bracketing, Span, category, function_tags
from syntaxlab.penn.reading import read_forests
from syntaxlab.penn.trees import ABOUT, Node, PennTree
from syntaxlab.penn.words import is_empty, plain_word, without_lemma

NO_WORDS, EMPTY_TREE = "no words (CODE only)", "empty"

_REMOVED = ("CODE", "META", "REF", "LB", "CODING", *ABOUT)
_PARENTHESES = {"<paren>": ("OPAREN", "("), "<$$paren>": ("CPAREN", ")")}
_INDEX = re.compile(r"([-=]\d+)+$")
_PIECE = re.compile(r"(?<=[A-Z$])[2-9][1-9]$")  # ADJ21 is the first of two pieces of an adjective


def normalise(tree: PennTree, *, keep: Collection[str] = FUNCTION_TAGS, lemmas: bool = False) -> tuple[Bracketing, str]:
    """The sentence with the function tags to `keep`, and the reason why training leaves it out, or ""."""
    words: list[str] = []
    tags: list[str] = []
    spans: list[Span | None] = []
    reasons, kept = [], tuple(keep)

    def visit(node: Node) -> None:
        kind, word = category(node.label), node.word
        if kind == "BREAK":
            reasons.append("broken off (BREAK)")
        if kind == "CODE" and word in _PARENTHESES:
            tags.append(_PARENTHESES[word][0])
            words.append(_PARENTHESES[word][1])
        elif kind in _REMOVED:
            if kind == "CODE" and any(leaf.word and leaf.label != "CODE" for leaf in node.walk()):
                reasons.append("a leaf inside CODE")
        elif word is None:
            phrase(node)
        elif not is_empty(node.label, word):
            tags.append(_tag(node.label))
            words.append(plain_word(without_lemma(word) if lemmas else word))

    def phrase(node: Node) -> None:
        start, at = len(words), len(spans)
        spans.append(None)
        children = [Node(node.label, (child,)) if isinstance(child, str) else child for child in node.children]
        for child in children:
            visit(child)
        if len(words) > start:
            pieces = any(child.word and _PIECE.search(_INDEX.sub("", child.label)) for child in children)
            spans[at] = Span(start, len(words), _label(node.label, kept, pieces))
        elif at and children and all(child.label == "CODE" for child in children):
            reasons.append("a leaf inside CODE")

    parts = tree.parts
    for part in parts:
        visit(part)
    if not words:
        meta = any(category(part.label) == "META" for part in parts)
        reasons = ["rooted in META" if meta else NO_WORDS if parts else EMPTY_TREE]
    found = Bracketing(words=words, tags=tags, spans=list(filter(None, spans)), sent_id=tree.sent_id, place=tree.place)
    return found, reasons[0] if reasons else ""


def read_normalised(path: File, *, keep: Collection[str] = FUNCTION_TAGS) -> Iterator[tuple[Bracketing, str]]:
    for forest in read_forests(path):
        for tree in forest:
            yield normalise(tree, keep=keep, lemmas=forest.has_lemmas)


@lru_cache(maxsize=10_000)
def _tag(tag: str) -> str:
    """A complex tag's rightmost part, without its index or its number as a piece."""
    tag = _PIECE.sub("", _INDEX.sub("", tag) or tag)
    tag = tag.rpartition("+")[2] or tag
    return "MD" if tag == "MD0" else tag


@lru_cache(maxsize=10_000)
def _label(label: str, keep: tuple[str, ...], pieces: bool) -> str:
    label = _INDEX.sub("", label) or label
    kind = _tag(category(label))
    return "-".join([f"{kind}_NT" if pieces else kind, *(tag for tag in function_tags(label) if tag in keep)])
