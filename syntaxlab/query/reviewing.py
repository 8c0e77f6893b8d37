"""Setting hits aside: those that a reader rejected, and those of certain verbs."""

import re
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from syntaxlab.errors import UserError, count_of
from syntaxlab.names import NOT_REJECTED
from syntaxlab.query.corpussearch.commands import QUERIES, read_definitions
from syntaxlab.query.corpussearch.expressions import defined
from syntaxlab.query.corpussearch.patterns import Pattern
from syntaxlab.saving import from_cell
from syntaxlab.tables import read_cells

_BY_VERB = "verb: "
_CURE = "Save the table of hits with its columns sent_id and node, and mark hits in its column `rejected`."


def by_hand(mark: str) -> bool:
    """Whether this cell of the column `rejected` is a reader's rejection."""
    return mark.lower() not in NOT_REJECTED and not re.fullmatch(rf"{_BY_VERB}\S+", mark)


def unused_marks(hits: pd.DataFrame, path: Path) -> int:
    """How many of the hits that count are rejected in this table."""
    return int(((read_rejected(hits, path).rejected != "") & (hits.rejected == "")).sum())


def read_rejected(hits: pd.DataFrame, path: str | Path) -> pd.DataFrame:
    """The hits with `rejected` filled in from a table of them that someone has gone through.

    Anything in that column rejects the hit, but for an empty cell, 0, no and false. The table may be a part.
    The marks of `exclude_verbs` that it came with are no reader's, and are passed over.
    """
    marks: dict[tuple[str, int], str] = {}
    keys = list(zip(hits.sent_id, hits.node, strict=True))
    known, strays = set(keys), []
    for table in read_cells(Path(path), needs=[["sent_id"], ["node"], ["rejected"]], cure=_CURE):
        for row, name, node, mark in table[["sent_id", "node", "rejected"]].itertuples():
            if not by_hand(mark):
                continue
            if not re.fullmatch(r"\d+([.,]0+)?", node):
                raise UserError(f'{path}, row {row}: the node is "{node}". Restore the number that the table had.')
            key = (from_cell(name), int(re.split("[.,]", node)[0]))
            marks[key] = from_cell(mark)
            if key not in known:
                strays.append(row)
    if strays:
        raise UserError(
            f"{path}, row {strays[0]}: this rejected hit was not found ({count_of(len(strays), 'such row')}). "
            "The trees or the queries have changed since the table was made. Empty those cells, or review a new table."
        )
    found = [marks.get(key, old) for key, old in zip(keys, hits.rejected, strict=True)]
    return hits.assign(rejected=pd.array(found, str))


def exclude_verbs(hits: pd.DataFrame, verbs: str | Iterable[str]) -> pd.DataFrame:
    """The hits, with those of these verbs marked in `rejected`.

    Each is a pattern as in a query, for the column `verb` in any case or for `verb_tag`; or `have` for main-verb
    have, or `know_class` for know, doubt, care, mistake, fear, boot, list, skill and trow.
    """
    known, rejected = read_definitions(QUERIES / "verbs.def"), hits.rejected.copy()
    for name in [verbs] if isinstance(verbs, str) else verbs:
        try:
            regex = Pattern(defined(name, known) if name in ("have", "know_class") else name).regex
        except ValueError as error:
            raise UserError(f'The verb "{name}" cannot be read: {error}.') from None
        loose = re.compile(regex.pattern, re.IGNORECASE)
        words = {verb for verb in set(hits.verb) if loose.fullmatch(verb)}
        tags = {tag for tag in set(hits.verb_tag) if regex.fullmatch(tag)}
        rejected[(hits.verb.isin(words) | hits.verb_tag.isin(tags)) & (rejected == "")] = f"{_BY_VERB}{name}"
    return hits.assign(rejected=rejected)
