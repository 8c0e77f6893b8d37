"""A random sample of parsed trees for a linguist to correct, and the rates that follow from it."""

import hashlib
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from syntaxlab.errors import UserError, count_of
from syntaxlab.files import numbered_paths
from syntaxlab.logs import log
from syntaxlab.penn import read_psd, write_psd
from syntaxlab.penn.bracketing import Bracketing
from syntaxlab.penn.normalising import normalise
from syntaxlab.penn.trees import PennTree
from syntaxlab.query import Query, Treebank, exclude_verbs
from syntaxlab.stages.constituency.contexts import as_treebank, classified, contexts_of, named_query
from syntaxlab.stages.constituency.files import file_shards, over_files, section_of
from syntaxlab.stages.constituency.parsing import parsed_files
from syntaxlab.study import Study
from syntaxlab.tables import stacked
from syntaxlab.trends.powered import corrected_rates

_LEAST_SHARE = 0.95  # of a context's hits that the sampled kind of sentence must hold


def sentence_counts(hits: pd.DataFrame, names: pd.Series) -> pd.DataFrame:
    """How many tokens of the `new` and the `old` variant each of these sentences has."""
    kept = hits[hits.rejected == ""]
    counts = kept.groupby(["sent_id", "variant"]).size().unstack(fill_value=0)
    return counts.reindex(index=names, columns=["new", "old"], fill_value=0).astype(int)


class Review:
    """The parsed sentences that the study's `review_query` finds, in a seeded random order."""

    def __init__(self, study: Study) -> None:
        self._study, self._section, self._contexts = study, section_of(study), contexts_of(study)
        query = named_query(self._section.review_query)
        shards = file_shards(parsed_files(study))
        parts = over_files(study, partial(_frame, query), shards, stage="review", recipe=query._meaning())
        frame = pd.concat([pd.DataFrame(columns=["sent_id", "year", "path"]), *parts], ignore_index=True).dropna()
        lots = [hashlib.sha256(f"{study.params.seed} {name}".encode()).hexdigest() for name in frame.sent_id]
        self._frame = frame.assign(lot=lots).sort_values("lot").set_index("sent_id")

    def __repr__(self) -> str:
        return f"{count_of(len(self._frame), 'parsed sentence')} that the query {self._section.review_query} finds"

    def write_sample(self) -> Path | None:
        """Write `review_size` trees as review/sample.psd; if that was edited, under a new name. Returns it."""
        if self._frame.empty:
            return None
        trees = self._trees(self._frame.index[: self._section.review_size])
        text = "".join(f"{tree}\n\n" for tree in trees)
        paths = numbered_paths(self._study.folder / "review" / "sample.psd")
        path = next(path for path in paths if not path.exists() or path.read_bytes() == text.encode())
        write_psd(trees, path)
        return path

    def rates(self, hits: pd.DataFrame) -> pd.DataFrame:
        """`trends.corrected_rates` for each context, from the books' `hits` and the study's `corrected` trees."""
        corrected, section, tables = self._corrected(), self._section, {}
        if corrected:
            names = pd.Series([one.sent_id for one in corrected])
            gold = exclude_verbs(classified(as_treebank(corrected), self._contexts), section.exclude_verbs)
            gold["sent_id"] = names[gold.sent_id.astype(int)].to_numpy()
            # A reader's rejections are no part of the parser's counts, whose errors the sample measures.
            parsed = hits[(hits.corpus == "Books") & hits.year.notna()].assign(rejected="")
            parsed = exclude_verbs(parsed, section.exclude_verbs)
            width = section.review_period_width
            for context in self._contexts:
                own = parsed[(parsed.context == context) & (parsed.variant != "set aside")]
                if own.empty or own.sent_id.isin(self._frame.index).mean() < _LEAST_SHARE:
                    log.info(f"{context}: not corrected, because review_query does not find the sentences of its hits.")
                    continue
                right = sentence_counts(gold[gold.context == context], names.drop_duplicates()).add_prefix("gold_")
                table = sentence_counts(own, self._frame.index.to_series()).join(right)
                tables[context] = corrected_rates(table.assign(period=self._frame.year.astype(int) // width * width))
        return stacked(tables, "context", columns=["period", "parsed", "gold", "corrected"])

    def _trees(self, names: Sequence[str]) -> list[PennTree]:
        found: dict[str, PennTree] = {}
        for path, own in self._frame.loc[list(names)].groupby("path"):
            treebank = Treebank(path)
            found |= {name: treebank.tree(name) for name in own.index}
        return [found[name] for name in names]

    def _corrected(self) -> list[Bracketing]:
        """A tree may have been divided, into trees that follow each other under its ID."""
        if not self._section.corrected:
            return []
        sentences = [normalise(tree, keep=self._section.function_tags)[0] for tree in read_psd(self._section.corrected)]
        own: dict[str, list[Bracketing]] = {}
        for sentence in (sentence for sentence in sentences if sentence.words):
            if sentence.sent_id not in self._frame.index:
                what = f'the ID "{sentence.sent_id}", which is none of the sample\'s' if sentence.sent_id else "no ID"
                raise UserError(
                    f"{sentence.place}: this tree has {what}. The corrected trees must come from review/sample.psd of "
                    "the corpus being studied, parsed by the same model, and keep their IDs."
                )
            own.setdefault(sentence.sent_id, []).append(sentence)
        for (name, parts), tree in zip(own.items(), self._trees(list(own)), strict=True):
            letters = ["".join(filter(str.isalnum, "".join(one.words))) for one in (normalise(tree)[0], *parts)]
            if letters[0] != "".join(letters[1:]):
                raise UserError(
                    f"{parts[-1].place}: the words of {name} are not those at {tree.place}. Change only brackets and "
                    "labels, and give each tree once. If the parser has changed, correct a new sample."
                )
        if strays := len(set(own) - set(self._frame.index[: len(own)])):
            log.info(
                f"Take care: {count_of(strays, 'tree')} of the sample were passed over. Unless that was by chance, the "
                "corrected rates are biased: correct the sample from its top, and keep the trees that are right too."
            )
        return [part for parts in own.values() for part in parts]


def _frame(query: Query, shard: pd.DataFrame) -> pd.DataFrame:
    found = Treebank(shard.path.iloc[0]).search(query, quiet=True).table
    return found[["sent_id", "year"]].drop_duplicates().assign(path=shard.path.iloc[0])
