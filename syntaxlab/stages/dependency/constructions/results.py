"""The stored tokens of a study's constructions, with their shares, their frequencies and the parsers' agreement."""

from collections.abc import Iterator
from copy import copy
from typing import Any

import pandas as pd

from syntaxlab.dependency.reading import read_conllu
from syntaxlab.dependency.trees import Tree
from syntaxlab.errors import UserError, count_of, suggest
from syntaxlab.names import GIVEN
from syntaxlab.saving import write_csv
from syntaxlab.stages.dependency.constructions.subjects import Subjects
from syntaxlab.stages.rates import Rates, with_rarity
from syntaxlab.stages.reviewing import TokenReview
from syntaxlab.stages.reviews import Reviews
from syntaxlab.study import Study
from syntaxlab.study.run_folder import RunFolder
from syntaxlab.tables import apart_from, stacked, typed
from syntaxlab.trends.frequencies import frequencies

FOLDER = "constructions"
#: In the place of a parser's name: the tokens that more than half of the parsers find, with the same variant.
MAJORITY = "majority"
_PERIOD = ["corpus", "context", "period"]


class Constructions(Rates):
    """The constructions that notebook 09 counted in a run. It needs neither the parsers nor the constructions' files.

    `tokens` has each token once: as the corpus's own trees have it, if it came with any, and else as most parsers do.
    The rates are of these. `hits` has every parser's tokens. In all tables, `context` is the construction's name.
    """

    _LEMMAS = True

    def __init__(self, study: Study) -> None:
        self.study, hits, sizes = study, study.read("tokens"), study.read("denominators")
        sums = sizes.groupby(_PERIOD)[["candidate_words", "parsed_words"]].sum()
        weights = (sums.candidate_words / sums.parsed_words).rename("weight")
        facts = RunFolder(study).facts("tokens")
        self._hold(apart_from(hits, ["weight"]).join(weights, on=_PERIOD), sizes, facts)

    def _hold(self, hits: pd.DataFrame, sizes: pd.DataFrame, facts: dict[str, Any]) -> None:
        self.hits, self._sizes, self._facts = hits, sizes, facts
        #: For each construction: its title, definition, envelope, variants, words, traps, reliability and text.
        self.definitions: dict[str, Any] = {name: facts["definitions"][name] for name in sizes.context.unique()}
        #: The parsers of each corpus.
        self.parsers: dict[str, list[str]] = {name: facts["parsers"][name] for name in sizes.corpus.unique()}
        agreed = [_agreed(hits[hits.corpus == name], parsers) for name, parsers in self.parsers.items()]
        periods = sorted(map(int, set(sizes.period)))
        super().__init__(
            pd.concat(agreed, ignore_index=True), params=self.study.params, corpora=list(self.parsers), periods=periods
        )

    def __getitem__(self, name: str) -> "Constructions":
        """The same for one construction alone."""
        if name not in self.definitions:
            raise UserError(f'The study has no construction "{name}". {suggest(name, self.definitions)}')
        one = copy(self)
        one._hold(self.hits[self.hits.context == name], self._sizes[self._sizes.context == name], self._facts)
        return one

    def __iter__(self) -> Iterator[str]:
        return iter(self.definitions)

    def __repr__(self) -> str:
        found = f"{count_of(len(self.tokens), 'token')} of {count_of(len(self.definitions), 'construction')}"
        return f"{found}, saved in {self.study.folder / FOLDER}"

    def summary(self) -> pd.DataFrame:
        """For each corpus and construction: its size, the `candidates` that could hold a token, and those `parsed`."""
        keys = ["corpus", "context"]
        table = self._sizes.groupby(keys, sort=False)[["sentences", "words", "candidates", "parsed"]].sum()
        counts = self.tokens.groupby(keys).new.agg(tokens="size", new="sum")
        return table.join(counts.reindex(table.index, fill_value=0)).reset_index()

    def frequencies(self) -> pd.DataFrame:
        """Each variant's tokens `per_million` words of the whole period, with the 95% interval `low` to `high`."""
        tables = {}
        for (corpus, context), sizes in self._sizes.groupby(["corpus", "context"], sort=False):
            own = self.tokens[(self.tokens.corpus == corpus) & (self.tokens.context == context)]
            own = own.assign(author=_authors(own))
            for variant in self.definitions[context]["variants"]:
                tables[corpus, context, variant] = frequencies(own[own.variant == variant], sizes)
        return stacked(tables, "corpus", "context", "variant")

    def parser_shares(self) -> pd.DataFrame:
        """`shares` by each parser's own tokens."""
        return stacked({name: rates.shares() for name, rates in self._by_parser.items()}, "parser")

    def parser_slopes(self) -> pd.DataFrame:
        """`slopes` by each parser's own tokens."""
        return stacked({name: rates.slopes() for name, rates in self._by_parser.items()}, "parser")

    def parser_trends(self) -> pd.DataFrame:
        """The pooled test's `trends` by each parser's own tokens."""
        return stacked({name: rates.pooled.trends for name, rates in self._by_parser.items()}, "parser")

    def agreement(self) -> pd.DataFrame:
        """For each period: the words that any parser takes for `tokens`, and the percentage on which all are `agreed`.

        `lowest` and `highest` are the ends of the parsers' shares.
        """
        hits = self.hits.assign(agreed=~self._is_disputed).drop_duplicates(["corpus", "token_id"])
        table = hits.groupby(_PERIOD, sort=False).agreed.agg(tokens="size", agreed="mean")
        ends = self.parser_shares().groupby(_PERIOD).share.agg(lowest="min", highest="max")
        return table.assign(agreed=100 * table.agreed).join(ends).reset_index()

    def unseen_words(self) -> pd.DataFrame:
        """For each period and parser, the share of the words that it met less than twice in training: `unseen`."""
        table = typed(self._facts.get("unseen", []), {"corpus": str, "parser": str, "period": int, "unseen": float})
        return table[table.corpus.isin(self.corpora)]

    def training_counts(self) -> pd.DataFrame:
        """Each variant's `tokens` in each parser's training trees, where those are known, and whether it is `rare`."""
        kinds = dict.fromkeys(["corpus", "context", "parser", "variant"], str) | {"tokens": int}
        table = typed(self._facts.get("training", []), kinds)
        return with_rarity(table[table.context.isin(self.definitions)])

    def reviews(self) -> Reviews:
        """The review of each construction in each parsed corpus, with the answers that there are now."""
        subjects, counted = Subjects(self.study, self.tokens, self.hits), self._sizes.groupby("corpus").context.unique()
        found = [
            TokenReview(self.study, subject)
            for corpus, parsers in self.parsers.items()
            for subject in subjects.of(corpus, parsers, {name: self.definitions[name] for name in counted[corpus]})
        ]
        return Reviews(self.study, found)

    def disputed(self) -> pd.DataFrame:
        """The tokens that some parser lacks or gives another variant. `query` has each parser's answer."""
        tables, disputed = [], self.hits[self._is_disputed]
        for corpus, parsers in self.parsers.items():
            hits = disputed[disputed.corpus == corpus]
            answers, own = _answers(hits, parsers), hits.drop_duplicates("token_id")
            tables.append(own.assign(query=[" / ".join(row) for row in answers.loc[own.token_id].to_numpy()]))
        return pd.concat(tables, ignore_index=True)

    def tree(self, token: pd.Series) -> Tree:
        """The tree of a row of `tokens` or `hits`. For a token of the majority, it is the first such parser's."""
        hits = self.hits[(self.hits.token_id == token.token_id) & (self.hits.variant == token.variant)]
        parser = hits.parser[hits.corpus == token.corpus].iloc[0] if token.parser == MAJORITY else token.parser
        path = self.study.folder / FOLDER / f"{token.corpus}.{parser}.conllu"
        for tree in read_conllu(path, only={token.sent_id}):
            return tree
        raise UserError(f"{path} does not hold the sentence {token.sent_id}. Run notebook 09 again.")

    def examples(self) -> list[pd.Series]:
        """For each corpus and variant, a token in a short sentence, on which the parsers agree if there is one."""
        tokens = self.tokens
        ranks = (tokens.length - 12).abs() + 100 * tokens.token_id.isin(self.hits.token_id[self._is_disputed])
        best = tokens.loc[ranks.sort_values(kind="stable").index].drop_duplicates(["corpus", "context", "variant"])
        best = best.sort_values(["corpus", "context", "new"], ascending=[True, True, False])
        return [token for _, token in best.iterrows()]

    @property
    def _by_parser(self) -> dict[str, Rates]:
        names = dict.fromkeys(name for parsers in self.parsers.values() for name in parsers)
        own = {name: self.hits[self.hits.parser == name] for name in names}
        return {
            name: Rates(hits, params=self._params, corpora=self.corpora, **self._binning) for name, hits in own.items()
        }

    @property
    def _is_disputed(self) -> pd.Series:
        votes = self.hits.groupby(["corpus", "token_id", "variant"]).parser.transform("size")
        voters = {name: len(parsers) for name, parsers in self.parsers.items()}
        return votes < self.hits.corpus.map(voters).astype(int)


def _agreed(hits: pd.DataFrame, parsers: list[str]) -> pd.DataFrame:
    if GIVEN in parsers or len(parsers) == 1:
        return hits[hits.parser == (GIVEN if GIVEN in parsers else parsers[0])]
    votes = hits.groupby(["token_id", "variant"]).parser.transform("size")
    return hits[2 * votes > len(parsers)].drop_duplicates("token_id").assign(parser=MAJORITY)


def _authors(tokens: pd.DataFrame) -> pd.Series:
    """A document without an author stands for one."""
    return tokens.author.where(tokens.author != "", tokens.document)


def _answers(hits: pd.DataFrame, parsers: list[str]) -> pd.DataFrame:
    """The variant that each parser finds at each token, or "none"."""
    answers = hits.pivot(index="token_id", columns="parser", values="variant")
    return answers.reindex(columns=parsers, fill_value="none").fillna("none")


def write_tables(found: Constructions) -> list[str]:
    """Write NAME.csv for each construction, as R reads it without options, and return the files' names."""
    for name in found:
        one = found[name]
        tokens, hits = one.tokens, one.hits
        answers = _answers(hits, list(hits.parser.unique())).add_prefix("variant_")
        unused = [key for key in tokens if key.startswith(("match ", "lemma ")) and not tokens[key].astype(bool).any()]
        table = tokens.drop(columns=unused).astype({"new": int}).join(answers, on="token_id")
        table["author"] = _authors(table)
        table = apart_from(table, ["centuries"])
        table.insert(table.columns.get_loc("year") + 1, "centuries", (table.year - table.year.mean()).round() / 100)
        table.columns = table.columns.astype(str).str.replace(r"\W", "_", regex=True)
        write_csv(table, found.study.folder / FOLDER / f"{name}.csv")
    return [f"{name}.csv" for name in found]


def save_rates(found: Constructions) -> list[str]:
    """Save the tables behind the report, and return their names."""
    steps = {"counts": found.summary, "shares": found.shares, "slopes": found.slopes, "frequencies": found.frequencies}
    steps |= {"parser_shares": found.parser_shares, "parser_slopes": found.parser_slopes, "agreement": found.agreement}
    steps |= {"unseen_words": found.unseen_words, "training_counts": found.training_counts}
    for name, step in steps.items():
        found.study.save_table(f"construction_{name}", step())
    return [*found.pooled.save(found.study, "construction_"), *(f"construction_{name}" for name in steps)]
