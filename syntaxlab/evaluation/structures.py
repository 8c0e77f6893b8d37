""" "Impossible" structures: those that a parser makes, though its training data never has them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

import pandas as pd

from syntaxlab.penn.bracketing import Bracketing, category, families, function_tags

TWO_SUBJECTS = "a clause over two subjects"
_TOP = "the top"


def structures(sentence: Bracketing) -> Iterator[str]:
    """Each phrase with each of its children, and with each label that two of its phrases share."""
    for parent, phrases, tags in families(sentence, top=_TOP):
        yield from (f"{parent} over the tag {tag}" for tag in tags)
        if category(parent) == "IP" and sum(category(c) == "NP" and "SBJ" in function_tags(c) for c in phrases) > 1:
            yield TWO_SUBJECTS
        for label, times in Counter(phrases).items():
            yield f"{parent} over {label}"
            if times > 1 and parent != _TOP:
                yield f"{parent} over two {label}"


def impossible(train: Iterable[Bracketing], others: Mapping[str, Iterable[Bracketing]]) -> pd.DataFrame:
    """How many sentences of the training data and of each other set have a structure, and the first such of the last.

    The first row is for two subjects, the second for any unseen structure, and the rest for each unseen one.
    """
    seen = Counter(structure for sentence in train for structure in set(structures(sentence)))
    unseen, counts, examples = "any structure that training never has", {}, dict[str, str]()
    for name, sentences in others.items():
        counts[name], examples = Counter({TWO_SUBJECTS: 0, unseen: 0}), {}
        for sentence in sentences:
            own = set(structures(sentence))
            new = sorted(structure for structure in own if structure not in seen)
            for structure in dict.fromkeys([*own & {TWO_SUBJECTS}, *([unseen, *new] if new else [])]):
                counts[name][structure] += 1
                examples.setdefault(structure, sentence.sent_id)
    table = pd.DataFrame(counts).fillna(0).astype(int)
    rest = table.drop([TWO_SUBJECTS, unseen]).sort_index()
    rest = rest.sort_values(table.columns[-1], ascending=False, kind="stable")
    table = pd.concat([table.loc[[TWO_SUBJECTS, unseen]], rest]).rename_axis("structure").reset_index()
    table.insert(1, "training", table.structure.map(lambda structure: seen[structure]))
    return table.assign(example=[examples.get(structure, "") for structure in table.structure])
