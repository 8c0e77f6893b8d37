"""Writing CoNLL-U. What was read, and has not been changed since, is written as it stood."""

from collections.abc import Iterable
from pathlib import Path

from syntaxlab.dependency.reading import comment_of
from syntaxlab.dependency.trees import NO_HEAD, NO_SPACE, Tree
from syntaxlab.files import atomic_text


def write_treebank(sentences: Iterable[Tree], path: str | Path) -> None:
    """Write CoNLL-U, whole or not at all, and gzipped if the name ends in .gz. Each tree gets `sent_id` and `text`."""
    with atomic_text(Path(path)) as file:
        file.writelines(map(as_conllu, sentences))


def as_conllu(tree: Tree) -> str:
    heads = ["_" if head == NO_HEAD else str(head) for head in tree.heads]
    columns = [*map(tree.column, ("forms", "lemmas", "tags", "xpos", "features")), heads, tree.relations]
    cells = zip(map(str, range(1, len(heads) + 1)), *columns, tree.column("deps"), tree.column("misc"), strict=True)
    read = dict(map(comment_of, tree._comment_lines))
    if tree.text == read.get("text", "") and not len(tree.multiword) and not len(tree.empty_nodes):
        return "\n".join([*_comments(tree, read), *map("\t".join, cells)]) + "\n\n"
    words = list(map(list, cells))
    known = {row[0]: row[2:] for row in tree._multiword_rows}
    ranges = {a: [f"{a}-{b}", form, *known.get(f"{a}-{b}", "_" * 8)] for a, b, form in tree.multiword}
    if tree.text != read.get("text", ""):  # a new text may have other spaces
        for token in tree.sentence.tokens[:-1]:
            row = ranges.get(token.first) or words[token.first - 1]
            row[9] = _with_space(row[9], token.space)
    # A range stands before its first word, and the empty node 8.1 after word 8.
    rows = [*((first, 0, row) for first, row in ranges.items()), *((at, 1, row) for at, row in enumerate(words, 1))]
    rows += [(int(row[0].partition(".")[0]), 2, list(row)) for row in tree.empty_nodes]
    lines = ("\t".join(row) for *_, row in sorted(rows, key=lambda row: row[:2]))
    return "\n".join([*_comments(tree, read), *lines]) + "\n\n"


def _comments(tree: Tree, read: dict[str, str]) -> list[str]:
    """The lines that were `read` keep their place and their form unless their value has changed. New ones follow."""
    due = {"sent_id": "", **tree.comments} | {"sent_id": tree.sent_id}
    due["text"] = tree.text or due.get("text") or tree.sentence.text
    changed = {key: f"# {key} = {' '.join(value.split())}" for key, value in due.items() if read.get(key) != value}
    lines = []
    for line in tree._comment_lines:
        key, value = comment_of(line)
        if key in changed:
            lines.append(changed.pop(key))
        elif due.get(key, "") == read[key] or not value:
            lines.append(line)
    return [*lines, *changed.values()]


def _with_space(misc: str, space: bool) -> str:
    if space == (NO_SPACE not in misc):
        return misc
    others = [item for item in misc.split("|") if item not in ("_", NO_SPACE)]
    return "|".join(others if space else [*others, NO_SPACE]) or "_"
