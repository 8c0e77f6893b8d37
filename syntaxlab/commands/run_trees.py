"""The parses of a run folder, each with what the sample says of its sentence."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import pandas as pd

from syntaxlab.dependency.reading import trees_in
from syntaxlab.dependency.rows import PARSED
from syntaxlab.dependency.trees import NO_HEAD
from syntaxlab.errors import UserError, count_of, suggest
from syntaxlab.files import open_text
from syntaxlab.logs import log
from syntaxlab.metadata import Overrides, text_key
from syntaxlab.names import GIVEN_COLUMNS
from syntaxlab.query.grew.reading import Described, dated, described
from syntaxlab.study import open_run
from syntaxlab.study.run_folder import RunFolder

_NO_METADATA = ("text", "words", "tokens", "multiword", "tags", *PARSED, *GIVEN_COLUMNS)
_JOINED = 1000  # trees at a time


class RunTrees:
    """The trees of one `parser` of a run, or of all. `files` has the path for each corpus and parser."""

    def __init__(self, folder: Path, parser: str | None) -> None:
        self._folder, self._run = folder, RunFolder(open_run(folder))
        pairs = [(row["corpus"], row["parser"]) for row in self._run.facts("parses").get("parsers", ())]
        if not pairs:
            raise UserError(f"{folder} has no dependency trees yet. Run notebook 05 first, with the same `out`.")
        if parser is not None and parser not in (names := dict.fromkeys(name for _, name in pairs)):
            raise UserError(f'{folder} has no parser "{parser}". {suggest(parser, names)}')
        wanted = [(corpus, name) for corpus, name in pairs if parser in (None, name)]
        self.files = {(corpus, name): folder / "parses" / f"{corpus}.{name}.conllu" for corpus, name in wanted}

    def read(self, overrides: Overrides) -> Iterator[Described]:
        """A sentence that a parser left without a tree is passed over, with a warning."""
        sample = self._run.scan("sample").drop(_NO_METADATA)
        for (corpus, parser), path in self.files.items():
            parts, rows, unparsed = sample.where(corpus=corpus).parts(), sample.blank.set_index("sent_id"), 0
            with open_text(path) as file:
                trees = trees_in(file, str(path), strict=False)
                while block := list(islice(trees, _JOINED)):
                    ids = pd.Index([tree.sent_id for tree in block])
                    while not ids.isin(rows.index).all():
                        if (more := next(parts, None)) is None:
                            raise UserError(f"{path} holds sentences that the sample lacks. Run notebook 05 again.")
                        rows = pd.concat([rows, more.drop_duplicates("sent_id").set_index("sent_id")])
                    records, rows = rows.loc[ids].astype("string").fillna("").to_dict("records"), rows.drop(ids)
                    for (tree, own), row in zip(described(block, {}), records, strict=True):
                        if max(tree.heads) == NO_HEAD:
                            unparsed += 1
                            continue
                        about = {"corpus": corpus, "parser": parser} | row | dated(row["date"])
                        yield tree, own | about | overrides.get(text_key(row["document"]), {})
            if unparsed:
                log.warning(f"{path} has no tree for {count_of(unparsed, 'sentence')}, which the counts leave out.")
