"""A dependency tree."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

PUNCT = frozenset({"punct", "PUNCT", "Punct"})


class Word(NamedTuple):
    """A syntactic word. Positions count from 1; the root's head is 0."""

    position: int
    form: str
    tag: str
    head: int
    relation: str

    @property
    def is_punct(self) -> bool:
        return self.relation in PUNCT


@dataclass(frozen=True, kw_only=True, slots=True)
class Tree:
    """A parsed sentence. Iterating over it gives each `Word`, punctuation included."""

    sent_id: str
    heads: Sequence[int]
    relations: Sequence[str]
    forms: Sequence[str] = ()
    tags: Sequence[str] = ()
    comments: Mapping[str, str] = field(default_factory=dict)  #: CoNLL-U's `# key = value` lines
    place: str = ""  #: where it was read, for messages
    multiword: Sequence[tuple[int, int, str]] = ()  #: the first and last position, and the form, of "zum" or "don't"

    def __post_init__(self) -> None:
        if len(self.heads) != len(self.relations):
            raise ValueError(f"{self.sent_id} has {len(self.heads)} heads but {len(self.relations)} relations")

    def __len__(self) -> int:
        return len(self.heads)

    def __iter__(self) -> Iterator[Word]:
        blank = ["_"] * len(self)
        forms, tags = (column if len(column) else blank for column in (self.forms, self.tags))
        return map(Word, range(1, len(self) + 1), forms, tags, map(int, self.heads), self.relations)
