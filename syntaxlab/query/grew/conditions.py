"""Reading what a request asks of one feature: `upos=VERB`, `!Voice`, `-[nsubj|obj]->`."""

import math
import re
from typing import Any

import lark

from syntaxlab.query.grew.expressions import from_pcre, from_str
from syntaxlab.query.grew.model import LABEL, Condition, Feature, Kind, number_of
from syntaxlab.query.grew.text import Text

_ENHANCED = "enhanced dependencies are not supported: only the basic tree is searched. Use a label of column 8."


def sign_of(token: lark.Token) -> str:
    return {"≤": "<=", "≥": ">="}.get(str(token), str(token))


def feature_of(kind: Kind, written: str) -> Feature:
    """`Number__psor` is Grew's spelling of `Number[psor]`, and `ExtPos/upos` is the first of two that a word has."""
    names = written.split("/")
    if kind == "node":
        names = [re.sub(r"(?<=[^\W_])\[(\w+)\]$", r"__\1", name) for name in names]
    return Feature(kind, tuple(names))


def read_test(text: Text, test: Any, kind: Kind) -> Condition:
    """One of the tests between square brackets, or in `global`."""
    name = _plain(test.children[0])
    feature = Feature(kind, (name.removeprefix("meta."),)) if kind == "meta" else feature_of(kind, name)
    if test.data == "test":
        return read_values(text, feature, *test.children[1:])
    return Condition(feature, "absent" if test.data == "absent_test" else "present")


def read_values(text: Text, feature: Feature, sign: lark.Token, values: Any) -> Condition:
    first = values.children[0]
    if feature == Feature("edge", ("enhanced",)):
        raise text.error(sign, _ENHANCED)
    if first.type == "STAR":
        if sign != "=":
            raise text.error(sign, "only = can stand before *. For a feature that is absent, write ! before its name.")
        return Condition(feature, "present")
    if sign not in ("=", "<>") and (len(values.children) > 1 or math.isnan(number_of(_plain(first)))):
        raise text.error(first, f"{sign} compares numbers. Write one number here, or use = or <>.")
    return Condition(feature, sign_of(sign), tuple(_value(text, token) for token in values.children))


def read_arrow(text: Text, arrow: Any) -> tuple[Condition, ...]:
    """The conditions on an edge's label."""
    if not arrow.children:
        return (Condition(LABEL, "present"),)
    if arrow.children[-1].data != "labels":
        return (Condition(LABEL, "present"), *(read_test(text, test, "edge") for test in arrow.children))
    negated, labels = arrow.children
    for label in labels.children:
        if label.startswith("E:") and not negated:
            raise text.error(label, _ENHANCED)
    return (Condition(LABEL, "<>" if negated else "=", tuple(_value(text, label) for label in labels.children)),)


def _plain(token: lark.Token) -> str:
    r"""A word, or what is between quotes. There, \" and \\ are one character, and any other backslash stays."""
    if token.type not in ("STRING", "STR_REGEX"):
        return str(token)
    return re.sub(r'\\(["\\])', r"\1", token.partition('"')[2][:-1])


def _value(text: Text, token: lark.Token) -> str | re.Pattern[str]:
    try:
        if token.type == "STR_REGEX":
            return from_str(_plain(token))
        if token.type == "PCRE":
            source, _, flags = token[1:].rpartition("/")
            return from_pcre(source, flags)
    except ValueError as error:
        raise text.error(token, f"this regular expression cannot be used: {error}.") from None
    return _plain(token)
