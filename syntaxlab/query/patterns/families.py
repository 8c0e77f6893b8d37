"""The kinds of pattern, with the words and the Grew clauses that describe one. The token is always the node X."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from syntaxlab.errors import capitalised
from syntaxlab.names import RELATIONS, TAGS

#: Word classes with few members, whose words are counted one by one.
CLOSED = ("ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ")
#: Dependents that mark a kind of clause, in which word order may differ.
MARKERS = ("aux", "cop", "mark")


_SETTINGS = {"Person=1": "First-person", "Person=2": "Second-person", "Person=3": "Third-person"}
_SETTINGS |= {
    "Number=Sing": "Singular",
    "Number=Plur": "Plural",
    "Tense=Past": "Past-tense",
    "Tense=Pres": "Present-tense",
}
_SETTINGS |= {"Case=Nom": "Nominative", "Case=Acc": "Accusative", "Case=Dat": "Dative", "Case=Gen": "Genitive"}
_SETTINGS |= {
    "VerbForm=Fin": "Finite",
    "VerbForm=Inf": "Infinitive",
    "VerbForm=Part": "Participial",
    "Voice=Pass": "Passive",
}
_SETTINGS |= {"Mood=Ind": "Indicative", "Mood=Sub": "Subjunctive", "Mood=Imp": "Imperative", "PronType=Rel": "Relative"}
_SETTINGS |= {
    "Definite=Def": "Definite",
    "Definite=Ind": "Indefinite",
    "Degree=Cmp": "Comparative",
    "Degree=Sup": "Superlative",
}


class Wording(NamedTuple):
    """`what` is counted `among` the envelope. `clauses` find the envelope, and with `more` the pattern.

    Patterns of one `topic` count the same thing in different envelopes.
    """

    what: str
    among: str
    clauses: str
    more: str
    topic: str


@dataclass(frozen=True)
class Family:
    """Words that agree in the columns `envelope` form one, and each `value` among them is a pattern.

    `needs` keeps the words for which that column is true.
    """

    name: str
    envelope: tuple[str, ...]
    value: str
    wording: Callable[..., Wording]
    needs: str = ""


def _text(value: str) -> str:
    return json.dumps(value, ensure_ascii=False)


def _tags(tag: str) -> str:
    return TAGS.get(tag, f"words tagged {tag}")


def _one(label: str) -> str:
    name = RELATIONS.get(label, f"dependent “{label}”")
    return f"{'an' if name[0] in 'aeiou' else 'a'} {name}"


def _all(label: str) -> str:
    """The plural, as in "clauses on a noun"."""
    if label not in RELATIONS:
        return f"“{label}” dependents"
    noun, *rest = re.split(r"(?= o[nf] )", RELATIONS[label])
    return "".join([re.sub("y$", "ie", noun), "es" if noun.endswith("s") else "s", *rest])


def _arc(main: str, head: str = "H", dependent: str = "X") -> str:
    return f"{head} -[1={_text(main)}]-> {dependent}"


def _label(label: str, head: str = "H", dependent: str = "X") -> str:
    main, _, subtype = label.partition(":")
    return f"{head} -[1={_text(main)}, {f'2={_text(subtype)}' if subtype else '!2'}]-> {dependent}"


def _tagged(node: str, tag: str) -> str:
    return f"{node} [upos={_text(tag)}]"


def _relation(main: str) -> Wording:
    return Wording(capitalised(_all(main)), "all words", "H -[1<>punct]-> X", _arc(main), main)


def _subtype(main: str, label: str) -> Wording:
    what = _all(label) if label != main else f"Plain {_all(main)}"
    return Wording(capitalised(what), f"all {_all(main)}", _arc(main), _label(label), label)


def _pair(main: str, tag: str) -> Wording:
    what = f"{capitalised(_tags(tag)) if _tags(tag) != _all(main) else f'Words tagged {tag}'} as {_all(main)}"
    return Wording(what, f"all {_all(main)}", _arc(main), _tagged("X", tag), what)


def _head(main: str, head_tag: str) -> Wording:
    what = f"{capitalised(_all(main))} that depend on {_tags(head_tag)}"
    return Wording(what, f"all {_all(main)}", _arc(main), _tagged("H", head_tag), what)


def _order(head_tag: str, main: str, before: bool, *, tag: str = "", marker: str = "") -> Wording:
    clauses = [_arc(main), _tagged("H", head_tag), *([_tagged("X", tag)] if tag else [])]
    clauses += [_arc(marker, "H", "M")] if marker else []
    among = f"{_all(main)} of {_tags(head_tag)}" + (f" that have {_one(marker)}" if marker else "")
    among += f", where they are {_tags(tag)}" if tag else ""
    what = f"{capitalised(_all(main))} {'before' if before else 'after'} their head"
    return Wording(what, among, "; ".join(clauses), "X << H" if before else "H << X", f"{what} {head_tag}")


def _word(tag: str, word: tuple[str, str]) -> Wording:
    column, text = word
    clause = f"X [lemma={_text(text)}]" if column == "lemma" else f"X [form=/{text}/i]"
    return Wording(f"The word “{text}”", f"all {_tags(tag)}", _tagged("X", tag), clause, f"word {text}")


def _feature(tag: str, feature: str, setting: str) -> Wording:
    name = feature.replace("__", "[") + "]" * ("__" in feature)
    pair = f"{name}={setting}"
    what = f"{_SETTINGS[pair]} {_tags(tag)}" if pair in _SETTINGS else f"{capitalised(_tags(tag))} with {pair}"
    clauses = f"X [upos={_text(tag)}, {feature}]"
    return Wording(what, f"{_tags(tag)} that have the feature {name}", clauses, f"X [{feature}={_text(setting)}]", pair)


def _governing(tag: str, child: str) -> Wording:
    what = f"{capitalised(_tags(tag))} with {_one(child)}"
    return Wording(what, f"all {_tags(tag)}", _tagged("X", tag), _label(child, "X", "D"), child)


def _chain(main: str, child: str) -> Wording:
    what = f"{capitalised(_all(main))} with {_one(child)}"
    return Wording(what, f"all {_all(main)}", _arc(main), _label(child, "X", "D"), child)


FAMILIES = (
    Family("relation", ("main",), "label", _subtype),
    Family("relation", (), "main", _relation),
    Family("function word", ("tag",), "word", _word, needs="closed"),
    Family("order", ("head_tag", "main"), "before", _order, needs="headed"),
    Family("order", ("head_tag", "main", "tag"), "before", _order, needs="headed"),
    Family("order", ("head_tag", "main", "marker"), "before", _order, needs="headed"),
    Family("pair", ("main",), "tag", _pair),
    Family("pair", ("main",), "head_tag", _head, needs="headed"),
    Family("feature", ("tag", "feature"), "setting", _feature),
    Family("subtree", ("tag",), "child", _governing),
    Family("subtree", ("main",), "child", _chain),
)
