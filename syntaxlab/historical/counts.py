"""The study's queries over its treebank and its parsed books, and the rates that follow."""

from pathlib import Path
from typing import Any

import pandas as pd

from syntaxlab._io.errors import UserError, count_of, suggest
from syntaxlab._io.export import write_csv, write_parquet
from syntaxlab._io.hashing import digest_files
from syntaxlab._io.kept import free_path, recording
from syntaxlab._io.logs import log
from syntaxlab._io.metadata import read_overrides
from syntaxlab._io.tables import typed
from syntaxlab.calls.parser_errors import with_errors
from syntaxlab.calls.trees import PennTrees
from syntaxlab.historical.contexts import as_choice, contexts_of, digest_of, extent_of, stored_hits
from syntaxlab.historical.files import BOOKS, TREEBANK, section_of
from syntaxlab.historical.parses import load_model, parsed_files
from syntaxlab.historical.reviewing import reviews_of
from syntaxlab.names import GIVEN
from syntaxlab.parsers.networks.vocabulary import unseen_shares
from syntaxlab.penn.psd import psd_paths
from syntaxlab.penn.trees import PennTree
from syntaxlab.query import Treebank, exclude_verbs
from syntaxlab.query.counter import joined
from syntaxlab.query.rejection import by_hand, marked_tables, still_rejected, with_marks
from syntaxlab.reviews.corrected import Reviews
from syntaxlab.stages.corpus import check_columns
from syntaxlab.stages.rates import Rates, with_rarity
from syntaxlab.study import Study
from syntaxlab.study.run_folder import RunFolder
from syntaxlab.tokens import PARSER_ERRORS, counted, token_ids, without_copied_hits

_LOADED_BYTES = 300_000_000


class Counts(Rates):
    """Making it runs the queries of each context, file by file.

    `hits` is what `syntaxlab.count` gives for each context, in the `corpus` Treebank or Books. Its `variant` is new,
    old or set aside, and `rejected` comes from the study's `exclude_verbs` and `rejected`, and from the marks in
    hits/hits.csv. `tokens` are those hits that count. Those of the books have the `parser_errors` that correct them.
    """

    def __init__(self, study: Study) -> None:
        self.study, self._section, contexts = study, section_of(study), contexts_of(study)
        section, tables = self._section, []
        self._paths = {TREEBANK: psd_paths(section.treebank) if section.treebank else [], BOOKS: parsed_files(study)}
        self._metadata = {TREEBANK: section.treebank_metadata, BOOKS: ""}
        for warning in dict.fromkeys(text for own in contexts.values() for query in own for text in query.warnings):
            log.warning(warning)
        parsers = {TREEBANK: GIVEN, BOOKS: RunFolder(study).facts("parsed").get("parser", "")}
        corpora = [name for name, paths in self._paths.items() if paths]
        for corpus in corpora:
            label = f"Searching the {corpus.lower()}"
            for table in stored_hits(study, self._paths[corpus], metadata=self._metadata[corpus], label=label):
                tables.append(table.assign(corpus=corpus, parser=parsers[corpus]))
        hits, self._copies = without_copied_hits(joined(tables))
        hits = hits.assign(token_id=token_ids(hits))
        if not study.params.corpora:
            check_columns(study.params, hits)
        for path in section.rejected:
            hits = still_rejected(hits, path)
        named = {Path(path).resolve() for path in section.rejected}
        marked = [path for path in marked_tables(study.folder / "hits" / "hits.csv") if path.resolve() not in named]
        self.hits = hits = exclude_verbs(with_marks(hits, marked), section.exclude_verbs)
        if self._paths[BOOKS] and (held_out := load_model(study, section.main_parser).measured()):
            choices, words = (
                [as_choice(*pair) for pair in contexts.items()],
                extent_of(study, self._paths[BOOKS])["words"],
            )
            books = with_errors(hits[hits.corpus == BOOKS], choices, held_out, words=words, verbs=section.exclude_verbs)
            self.hits = hits = hits.assign(**{PARSER_ERRORS: books[PARSER_ERRORS].reindex(hits.index, fill_value="")})
        order = {name: at for at, name in enumerate(contexts)}
        tokens = counted(hits).sort_values("context", key=lambda own: own.map(order), kind="stable")
        options: dict[str, Any] = {"width": section.period_width, "slope_margin": section.slope_margin}
        super().__init__(tokens, params=study.params, corpora=corpora, **options)
        self._queries = [(name, query.name) for name, queries in contexts.items() for query in queries]
        self._save()

    def __repr__(self) -> str:
        return f"{count_of(len(self.hits), 'hit')}, of which {len(self.tokens):,} count; saved as {self._table}"

    def summary(self) -> pd.DataFrame:
        """For each corpus and query: its hits, and those rejected (some `by_hand`), undated and counted."""
        hits, keys = self.hits, ["corpus", "context", "query"]
        rejected, undated = hits[hits.rejected != ""], hits[hits.year.isna()]
        sets = {"hits": hits, "rejected": rejected, "undated": undated, "counted": self.tokens}
        sets["by_hand"] = rejected[rejected.rejected.map(by_hand).astype(bool)]
        index = pd.MultiIndex.from_tuples([(name, *own) for name in self.corpora for own in self._queries], names=keys)
        counts = {name: rows.groupby(keys).size().reindex(index, fill_value=0) for name, rows in sets.items()}
        return pd.DataFrame(counts).reset_index()

    def reviews(self) -> Reviews:
        """The review of each context in the parsed books, with the answers that there are now."""
        return reviews_of(self.study, self.hits[self.hits.corpus == BOOKS], self._paths[BOOKS])

    def unseen_words(self) -> pd.DataFrame:
        """For each period, the share of the words around the books' hits that the parser met less than twice."""
        kinds = {"corpus": str, "parser": str, "period": int, "unseen": float}
        own = self.tokens[self.tokens.corpus == BOOKS].drop_duplicates("sent_id")
        if own.empty:
            return typed([], kinds)
        width, parser = self._section.period_width, load_model(self.study, self._section.main_parser)
        words = own.sentence.set_axis(own.year // width * width).str.split(" ").explode()
        return typed(
            [(BOOKS, parser.name, *found) for found in unseen_shares(parser.folds[0].folder, words).items()], kinds
        )

    def training_counts(self) -> pd.DataFrame:
        """Each variant's `tokens` in the training trees of the books' parser, if known, and whether it is `rare`."""
        rows = []
        if BOOKS in self.corpora:
            parser = load_model(self.study, self._section.main_parser)
            for context, queries in contexts_of(self.study).items():
                counts = parser.training_hits.get(digest_of(queries), ())
                rows += [
                    (BOOKS, context, parser.name, query.name, count)
                    for query, count in zip(queries[-2:], counts, strict=False)
                ]
        return with_rarity(
            typed(rows, dict.fromkeys(["corpus", "context", "parser", "variant"], str) | {"tokens": int})
        )

    def tree(self, hit: pd.Series) -> PennTree:
        """The tree of a row of `hits`."""
        return Treebank(hit.path).tree(hit.sent_id, sentence=hit.sentence)

    def load(self, corpus: str | None = None) -> Treebank:
        """A corpus in memory, for further queries. Of a very large one, the first 300 MB of files."""
        corpus, paths, size = corpus or self.corpora[0], list[Path](), 0
        for path in self._paths_of(corpus):
            if size > _LOADED_BYTES:
                log.info(f"Only {len(paths):,} of the files are loaded. `syntaxlab search` reads any number.")
                break
            paths.append(path)
            size += path.stat().st_size
        return Treebank(paths, metadata=self._metadata[corpus])

    def trees(self, corpus: str) -> PennTrees:
        """A corpus as `syntaxlab.count` takes it. The books bring their parser's errors along."""
        trees = PennTrees(
            self._paths_of(corpus), read_overrides(self._metadata[corpus]), name=corpus, language="", parser=GIVEN
        )
        if corpus == BOOKS:
            parser = load_model(self.study, self._section.main_parser)
            trees.parser, trees.held_out = parser.name, parser.measured()
        return trees

    def _paths_of(self, corpus: str) -> list[Path]:
        if corpus not in self.corpora:
            raise UserError(f'The study has no corpus "{corpus}". {suggest(corpus, self.corpora)}')
        return self._paths[corpus]

    def _save(self) -> None:
        """A table that someone has changed where it lay is never overwritten."""
        folder, run = self.study.folder / "hits", RunFolder(self.study)
        known = run.facts("hits").get("written", {})  # where format 5 has the checksums
        write_parquet(self.hits, folder / "hits.parquet")
        self._table = free_path(
            folder / "hits.csv", unrecorded=lambda path: digest_files([path]) != known.get(path.name)
        )
        with recording(self._table):
            write_csv(self.hits.astype({"new": int}), self._table, encoding="utf-8-sig")
        run.record("hits", written=known, table=self._table.name)

    def _variant(self, context: str) -> str:
        return self._section.variant
