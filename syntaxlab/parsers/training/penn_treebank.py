"""A Penn-style treebank as a parser learns it, and what a model gets of it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

from syntaxlab._io.errors import UserError
from syntaxlab._io.garbage import uncollected
from syntaxlab._io.metadata import Overrides, read_overrides, text_key
from syntaxlab.names import FUNCTION_TAGS
from syntaxlab.parsers.networks.settings import Settings
from syntaxlab.parsers.training.data import Data, span_data
from syntaxlab.parsers.training.made_clauses import made_clauses
from syntaxlab.penn.bracketing import Bracketing, function_tags, reduced
from syntaxlab.penn.marks import Contents
from syntaxlab.penn.metadata import describe
from syntaxlab.penn.parts import folds, is_ppceme, seeded_split, source_of
from syntaxlab.penn.psd import psd_files, psd_paths, read_forests
from syntaxlab.penn.rows import as_rows, from_rows
from syntaxlab.penn.training_trees import normalise
from syntaxlab.steps.store import Store, file_shards
from syntaxlab.treebanks.historical import RELEASES

_ENOUGH = 100  # phrases of the treebank with a function tag, for it to be among "all"


class TrainingTreebank:
    """`table` has a row for each sentence, with its metadata and its `source` text, and `left_out` the `place` and the
    `reason` of every other tree. `texts` has the size and the years of each source text.
    """

    def __init__(
        self, sources: Sequence[str], store: Store, *, function_tags: Sequence[str] = FUNCTION_TAGS, metadata: str = ""
    ) -> None:
        self.function_tags, overrides = list(function_tags), read_overrides(metadata)
        parts = store.map(
            "treebank",
            partial(_prepare, self.function_tags, overrides),
            file_shards(psd_paths(sources)),
            recipe=[self.function_tags, overrides],
            label="Preparing the treebank",
        )
        table = pd.concat(parts, ignore_index=True)
        if table.empty or (table.reason != "").all():
            raise UserError(f"{', '.join(sources)}: no tree has words. Name the files of a parsed corpus.")
        table = table.fillna(dict.fromkeys(table.columns.drop("year"), ""))
        table.loc[(table.reason == "") & table.duplicated(["sent_id", "year", "words", "spans"]), "reason"] = "a copy"
        self.left_out = table.loc[table.reason != "", ["place", "reason"]].reset_index(drop=True)
        self.table = table = table[table.reason == ""].drop(columns="reason").reset_index(drop=True)
        # A file is a text; but a treebank that was joined into few files still names its texts in the IDs.
        names = table.file if table.file.nunique() * 2 > table.text.nunique() else table.text.str.lower()
        table["source"] = names.map({name: source_of(name) for name in set(names)})
        years = {"year": ("year", "median"), "first_year": ("year", "min"), "last_year": ("year", "max")}
        by_text = table.astype({"year": float}).groupby("source")
        self.texts = by_text.agg(**years, sentences=("length", "size"), words=("length", "sum"))
        self.is_ppceme = is_ppceme(names.drop_duplicates())
        name = Path(sources[0]).name
        #: Such as "letters of PCEEC2".
        self.title = f"{'letters' if 'letter' in table else 'texts'} of {name.upper() if name in RELEASES else name}"

    def __repr__(self) -> str:
        return f"{len(self.table):,} sentences with {self.table.length.sum():,} words, from {len(self.texts):,} texts"


def rows_of(treebank: TrainingTreebank, part: str, parts: pd.Series | None = None) -> pd.DataFrame:
    """The sentences of one part: of the treebank's own split, or of these `parts` of its texts."""
    return treebank.table[treebank.table.source.map(treebank.texts.part if parts is None else parts) == part]


def sentences_of(rows: pd.DataFrame, contents: Contents) -> list[Bracketing]:
    """These rows of a treebank's table, with the function tags and the empty categories of `contents`."""
    empties = bool(contents.empty_categories)
    found = from_rows(rows.assign(spans=rows.all_spans, empties=rows.all_empties if empties else ""))
    with uncollected():
        return [reduced(one, contents.function_tags, empties=empties) for one in found]


def common_tags(treebank: TrainingTreebank) -> list[str]:
    """The function tags that the treebank has enough of, and those that the study names."""
    labels, tags = Counter(label for spans in treebank.table.all_spans for label in spans.split()[2::3]), Counter[str]()
    for label, times in labels.items():
        tags.update(dict.fromkeys(function_tags(label), times))
    return sorted({tag for tag, times in tags.items() if times >= _ENOUGH} | set(treebank.function_tags))


def documents_of(rows: pd.DataFrame) -> list[object]:
    """Each sentence's letter, or else its text."""
    return list(zip(rows.text, rows.get("letter", rows.text), strict=True))


def fold_parts(treebank: TrainingTreebank, number: int, *, of: int, dev: float, seed: int) -> pd.Series:
    """The part of each text when this fold is the one to test on."""
    held = folds(treebank.texts, count=of, seed=seed) == number
    rest = seeded_split(treebank.texts[~held], dev=dev, test=0, seed=seed)
    return rest.reindex(treebank.texts.index, fill_value="test")


def lessons_of(
    treebank: TrainingTreebank,
    parts: pd.Series,
    contents: Contents,
    settings: Settings,
    *,
    seed: int,
    words: int | None = None,
) -> Data:
    """What a model learns from the training part, or from so many `words` of it, and is checked on."""
    rows = rows_of(treebank, "train", parts)
    sentences = sentences_of(rows, contents)
    data = span_data(
        list(zip(documents_of(rows), sentences, strict=True)),
        from_rows(rows_of(treebank, "dev", parts)),
        words=words,
        joined_share=settings.joined_share,
        repeat_rare=settings.repeat_rare,
        seed=seed,
    )
    share = settings.made_clauses * min(1, data.facts["train_words"] / rows.length.sum())
    made = made_clauses(sentences, share=share, seed=seed)
    made = [reduced(one, contents.function_tags, empties=bool(contents.empty_categories)) for one in made]
    return replace(data, train=data.train + made, facts=data.facts | {"texts": sorted(set(rows.source))})


def _prepare(keep: Sequence[str], overrides: Overrides, shard: pd.DataFrame) -> pd.DataFrame:
    tables = [pd.DataFrame()]
    for file in psd_files(shard.path.iloc[0]):
        for forest in read_forests(file):
            found = [normalise(tree, keep=None, lemmas=forest.has_lemmas) for tree in forest]
            own = as_rows([one for one, _ in found]).rename(columns={"spans": "all_spans", "empties": "all_empties"})
            own.insert(2, "spans", as_rows([reduced(one, keep) for one, _ in found]).spans)
            own[["length", "reason", "place"]] = pd.DataFrame([(len(one), why, one.place) for one, why in found])
            own["file"] = text_key(str(file))
            about = describe([forest], overrides)
            tables.append(
                about.rename(columns={name: f"source_{name}" for name in [*own, "source", "empties"]}).join(own)
            )
    return pd.concat(tables, ignore_index=True)
