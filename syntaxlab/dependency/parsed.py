"""A sentence with its text, tokens and tree, to and from CoNLL-U."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from syntaxlab.dependency.conllu import Block, read_blocks, tree_of
from syntaxlab.dependency.sentences import Sentence
from syntaxlab.dependency.trees import Tree
from syntaxlab.files import atomic_text

#: The head of a word that has none: "_" in CoNLL-U.
NO_HEAD = -1


@dataclass(frozen=True, kw_only=True)
class Parsed:
    """A `sentence` and its tree, which need not be valid. `features` are CoNLL-U's, such as "Case=Nom|Number=Sing"."""

    sent_id: str
    sentence: Sentence
    heads: Sequence[int]
    relations: Sequence[str]
    features: Sequence[str] = ()
    comments: Mapping[str, str] = field(default_factory=dict)
    place: str = ""  #: where it was read, for messages

    def __len__(self) -> int:
        return len(self.heads)

    @property
    def tree(self) -> Tree:
        words, tags = self.sentence.words, self.sentence.tags
        return Tree(sent_id=self.sent_id, heads=self.heads, relations=self.relations, forms=words, tags=tags)


def read_treebank(path: str | Path, *, strict: bool = True) -> list[Parsed]:
    """The sentences of a CoNLL-U file. Unless `strict`, a head that is no position in its sentence is read as -1."""
    path = Path(path)
    return [_parsed(block, str(number), path, strict) for number, block in enumerate(read_blocks(path), 1)]


def _parsed(block: Block, number: str, path: Path, strict: bool) -> Parsed:
    columns = [[cell.strip() or "_" for cell in column] for column in zip(*block.rows, strict=True)]
    _, words, _, tags, _, features, written, relations, _, misc = columns
    if strict:
        heads = list(tree_of(block, number, path).heads)
    else:
        positions = {str(position): position for position in range(len(words) + 1)}
        heads = [positions.get(head, NO_HEAD) for head in written]
    sentence = Sentence(text=block.comments.get("text", ""), words=words, tags=tags, multiword=block.multiword)
    tokens = sentence.tokens
    if "".join(sentence.text.split()) != "".join("".join(token.form for token in tokens).split()):
        glued = {*block.glued, *(position for position, cell in enumerate(misc, 1) if "SpaceAfter=No" in cell)}
        sentence = replace(sentence, text="".join(t.form + " " * (t.last not in glued) for t in tokens).strip())
    return Parsed(
        sent_id=block.comments.get("sent_id") or number,
        sentence=sentence,
        heads=heads,
        relations=relations,
        features=features,
        comments={key: value for key, value in block.comments.items() if key not in ("sent_id", "text") and value},
        place=f"{path}, line {block.lines[0]}",
    )


def write_treebank(sentences: Iterable[Parsed], path: str | Path) -> None:
    """Write CoNLL-U, whole or not at all, and gzipped if the name ends in .gz."""
    with atomic_text(Path(path)) as file:
        file.writelines(map(as_conllu, sentences))


def as_conllu(parsed: Parsed) -> str:
    sentence, blank = parsed.sentence, ["_"] * len(parsed)
    tags, features = (column if len(column) else blank for column in (sentence.tags, parsed.features))
    comments = {"sent_id": parsed.sent_id, **parsed.comments, "text": sentence.text}
    lines = [f"# {key} = {' '.join(value.split())}" for key, value in comments.items()]
    for form, first, last, space in sentence.tokens:
        misc = "_" if space or last == len(parsed) else "SpaceAfter=No"
        if last > first:
            lines.append("\t".join([f"{first}-{last}", form, *"_" * 7, misc]))
            misc = "_"
        for i in range(first - 1, last):
            head = "_" if parsed.heads[i] == NO_HEAD else str(parsed.heads[i])
            fields = [str(i + 1), sentence.words[i], "_", tags[i], "_", features[i], head, parsed.relations[i]]
            lines.append("\t".join([*fields, "_", misc]))
    return "\n".join(lines) + "\n\n"
