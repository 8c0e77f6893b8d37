"""Questions, negative imperatives and inverted clauses, made from an English treebank's other clauses.

Letters have few of these, and a parser that has seen few takes them for something commoner.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from syntaxlab.names import SENTENCE_ENDS
from syntaxlab.penn.bracketing import Bracketing, joined, with_possessives
from syntaxlab.penn.training_trees import normalise
from syntaxlab.penn.trees import Node, PennTree

_QUESTION = "CP-QUE-MAT"
_FINITE = ("VBP", "VBD", "HVP", "HVD", "DOP", "DOD", "BEP", "BED", "MD")
_LONGEST = 30  # words of a clause that is used
_INDEX = 99  # of a trace that is added
_ADVERBS = ("why", "why", "how", "how", "where", "when", "wherefore")
_LIKE_I = ("i", "we", "wee", "you", "ye", "yow", "they", "thei")
_ASKED = {"VB": 0.5, "HV": 0.4, "DO": 1}  # of the declaratives with such a verb become questions; of others, fewer
_BEFORE = ("PP", "NP-VOC", "INTJ", "INTJP")  # may stand before a question's wh-phrase
_ASIDES = (("think", "you"), ("thinke", "you"), ("thinke", "ye"), ("thinkest", "thou"), ("trow", "ye"), ("say", "you"))
_MARKED = 0.7  # of wh-questions end in a question mark, as in letters. Others need it more


def made_clauses(sentences: Sequence[Bracketing], *, share: float, seed: int) -> list[Bracketing]:
    """About this `share` of the treebank's sentences, in its order, give one each. Some follow their neighbour.

    None is made for a treebank without the Penn label of direct questions.
    """
    if not share or not any(span.label.startswith(_QUESTION) for one in sentences for span in one.spans):
        return []
    chance, made = random.Random(seed), list[Bracketing]()
    stops = {one.words[-1]: one.tags[-1] for one in sentences}  # treebanks tag their punctuation differently
    for at in chance.sample(range(len(sentences)), len(sentences)):
        if len(made) >= share * len(sentences):
            break
        if found := next(_versions(sentences[at], chance), None):
            one = normalise(PennTree(Node("", (found,))), keep=None)[0]
            tags = (
                stops.get(word, tag) if tag == "PUNC" else tag for word, tag in zip(one.words, one.tags, strict=True)
            )
            one = replace(one, tags=list(tags))
            before = sentences[at - 1]
            follows = len(before) <= _LONGEST and before.words[-1] not in SENTENCE_ENDS and chance.random() < 0.7
            made.append(with_possessives(joined([before, one] if follows else [one])))
    return made


def _versions(sentence: Bracketing, chance: random.Random) -> Iterator[Node]:
    """The rarer sources come first."""
    is_short = len(sentence) <= _LONGEST
    if not is_short and not any(span.label in ("CP-QUE-SUB", "IP-IMP") for span in sentence.spans):
        return
    root = _phrases(sentence.tree().top)[0]
    if root.label == "IP-IMP" and len(sentence) <= 2 * _LONGEST:
        yield from _negated(_phrases(root), chance)
    for node in root.walk():
        if node.label == "CP-QUE-SUB" and len(_words(node)) <= _LONGEST:
            yield from _direct(node, chance)
    if is_short and root.label == "IP-MAT":
        parts = _phrases(root)
        opening = parts[:1] if parts[0].label == "CONJ" else []
        end = parts[-1:] if len(parts) > 1 and _is_stop(parts[-1]) else []
        body = parts[len(opening) : len(parts) - len(end)]
        if (inverted := _inverted(body, chance)) is None:
            return
        if body[0].label.startswith(("ADVP", "NP-OB1")) and inverted[1].label in _FINITE:
            yield Node("IP-MAT", (*opening, *inverted, *end))
            return
        before = list(takewhile(lambda part: _words(part) and (part.label in _BEFORE or _is_stop(part)), inverted))
        verb, *_ = inverted = inverted[len(before) :]
        if verb.label in _FINITE and chance.random() < _ASKED.get(verb.label[:2], 0.2):
            lowered = [_opening_with(str.lower, part) if part.label == "NP-SBJ" else part for part in inverted]
            wh, asked = _asked(_addressed(lowered, chance), chance)
            if before and not wh:
                before, asked = [], [*before, *asked]
            yield _question([*opening, *before, *wh], asked, end, chance)


def _direct(indirect: Node, chance: random.Random) -> Iterator[Node]:
    """From "what he saith" to "what saith he?"."""
    wh, *rest = _phrases(indirect)
    if wh.label.startswith("W") and wh.label != "WQ" and _words(wh) and rest and rest[-1].label == "IP-SUB":
        inverted = _inverted(_phrases(rest[-1]), chance)
        if inverted and next(part for part in inverted if _words(part)).label in _FINITE:
            yield _question([wh], _addressed(inverted, chance), [], chance)


def _negated(parts: list[Node], chance: random.Random) -> Iterator[Node]:
    """From "fear him" to "do not fear him" or "fear him not"."""
    labels = [part.label for part in parts]
    if "VBI" not in labels or "NEG" in labels:
        return
    verb = parts[at := labels.index("VBI")]
    if not (word := verb.word) or not _words(verb):
        return
    negation, rest = Node("NEG", ("not",)), parts[at + 1 :]
    if word.lower()[:3] not in ("let", "lat") and chance.random() < 0.55:
        do = Node("DOI", (chance.choice(["Do", "Doe"] if word.istitle() else ["do", "doe", "doo"]),))
        yield Node("IP-IMP", (*parts[:at], do, negation, Node("VB", (word.lower(),)), *rest))
    else:
        pronouns = int(bool(rest) and [part.label for part in _phrases(rest[0])] == ["PRO"])
        yield Node("IP-IMP", (*parts[:at], verb, *rest[:pronouns], negation, *rest[pronouns:]))


def _inverted(parts: list[Node], chance: random.Random) -> list[Node] | None:
    """With the finite verb before the subject, if it stood just after it. Some clauses get do."""
    at = next((at for at, part in enumerate(parts[:-1]) if part.label == "NP-SBJ"), None)
    if at is None or not _words(parts[at]) or parts[at + 1].label not in _FINITE or not _words(parts[at + 1]):
        return None
    subject, verb, *rest = parts[at:]
    is_like_i = _words(subject)[0].lower() in _LIKE_I  # then the present is spelt as the infinitive
    is_bare = verb.label == "VBP" and is_like_i and chance.random() < 0.3
    if is_bare:
        rest.insert(int(bool(rest) and rest[0].label == "NEG"), Node("VB", verb.children))
    if is_bare or (verb.label == "MD" and any(part.label == "VB" for part in rest) and chance.random() < 0.6):
        present = ("do", "doe") if is_like_i else ("doth", "dothe", "does")
        verb = Node("DOD", ("did",)) if chance.random() < 0.35 else Node("DOP", (chance.choice(present),))
    if rest and rest[0].label == "NEG" and chance.random() < (0.2 if _phrases(subject)[0].label == "PRO" else 0.8):
        return [*parts[:at], verb, rest[0], subject, *rest[1:]]
    return [*parts[:at], verb, subject, *rest]


def _addressed(parts: list[Node], chance: random.Random) -> list[Node]:
    """Letters say "I" where questions say "you", and books "thou"."""
    verb, subject = (
        next(at for at, part in enumerate(parts) if part.label in labels) for labels in (_FINITE, ["NP-SBJ"])
    )
    if _words(parts[subject]) != ["I"] or parts[verb].label[:2] == "BE" or chance.random() < 0.3:
        return parts
    parts, tag, pronoun = list(parts), parts[verb].label, chance.choice(["you", "you", "you", "ye", "we"])
    if tag in ("VBP", "DOP", "DOD", "HVP") and chance.random() < 0.3:
        forms = {"DOP": chance.choice(["dost", "doest"]), "DOD": "didst", "HVP": "hast"}
        form = forms.get(tag, _words(parts[verb])[0].removesuffix("e") + "est")
        parts[verb], pronoun = Node(tag, (form,)), "thou"
    parts[subject] = Node("NP-SBJ", (Node("PRO", (pronoun,)),))
    return parts


def _asked(parts: list[Node], chance: random.Random) -> tuple[list[Node], list[Node]]:
    """A wh-phrase, or none, and the clause with its trace."""
    objects, draw = [part for part in parts if part.label == "NP-OB1" and _words(part)], chance.random()
    trace = (f"*T*-{_INDEX}",)
    if objects and draw < 0.5:
        rest = [part for part in parts if part is not objects[0]]
        nouns = [part for part in _phrases(objects[0]) if part.label in ("N", "NS")]
        wh = (Node("WD", ("what",)), nouns[-1]) if nouns and draw < 0.35 else (Node("WPRO", ("what",)),)
        return [Node(f"WNP-{_INDEX}", wh)], [Node("NP-OB1", trace), *rest]
    if draw < (0.75 if objects else 0.65):
        return [Node(f"WADVP-{_INDEX}", (Node("WADV", (chance.choice(_ADVERBS),)),))], [Node("ADVP", trace), *parts]
    return [], parts


def _question(opening: list[Node], clause: list[Node], end: list[Node], chance: random.Random) -> Node:
    has_wh = any(part.label.startswith("W") for part in opening)
    if chance.random() < (_MARKED if has_wh else 0.95):
        end = [Node(end[0].label if end else "PUNC", ("?",))]
    if chance.random() < 0.04:
        verb, pronoun = chance.choice(_ASIDES)
        aside = Node("IP-SUB", (Node("VBP", (verb,)), Node("NP-SBJ", (Node("PRO", (pronoun,)),))))
        clause = [*clause, *[Node("PUNC", (",",))] * chance.randrange(2), Node(f"{_QUESTION}-PRN", (aside,))]
    question = Node(_QUESTION, (*opening, Node("IP-SUB", tuple(clause)), *(end or [Node("PUNC", (",",))])))
    return _opening_with(str.upper, question) if chance.random() < 0.5 else question


def _opening_with(case: Callable[[str], str], node: Node) -> Node:
    """With its first letter in this case, unless it is a name's."""
    if node.word:
        stays = node.label.startswith("NPR") or node.word == "I"
        return node if stays else Node(node.label, (case(node.word[0]) + node.word[1:],))
    parts = _phrases(node)
    first = next(part for part in parts if _words(part))
    return Node(node.label, tuple(_opening_with(case, part) if part is first else part for part in parts))


def _is_stop(node: Node) -> bool:
    return node.word is not None and node.word in ".,:;!?"


def _phrases(node: Node) -> list[Node]:
    return [child for child in node.children if isinstance(child, Node)] or [node]


def _words(node: Node) -> list[str]:
    """Without empty categories."""
    return [one.word for one in node.walk() if one.word and one.word != "0" and not one.word.startswith("*")]
