"""Which models a study uses for each corpus."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from syntaxlab.errors import UserError
from syntaxlab.parsers import Parse, Parser, load_parser
from syntaxlab.study import Study
from syntaxlab.study.schema import Parameters
from syntaxlab.text import Sentence
from syntaxlab.text.protocol import TextPipeline
from syntaxlab.text.spacy_models import SpacyText, models_for

#: The parsers of each corpus, by the corpus's name.
Panel = dict[str, list[Parser]]


@dataclass(frozen=True)
class Given:
    """Takes a parser's seat for the trees that came with the corpus, which `given_trees` reads."""

    scheme: str
    name: str = "given"
    crossing_arcs: bool = True
    fingerprint: str = "given"

    def parse(self, sentences: Sequence[Sentence]) -> Sequence[Parse]:
        raise UserError('"given" stands for the trees that came with a corpus, and cannot parse other sentences.')


def given_trees(rows: pd.DataFrame) -> pd.DataFrame:
    heads = [list(map(int, joined.split("\t"))) for joined in rows.given_heads]
    return pd.DataFrame({"heads": heads, "relations": rows.given_relations.str.split("\t")}, index=rows.index)


def text_model(params: Parameters, name: str) -> str:
    """The corpus's `model`; else the smallest installed for its language; else its first spaCy parser."""
    corpus = params.corpora[name]
    if corpus.model != "auto":
        return corpus.model
    installed, small = models_for(corpus.language)
    names = [
        parser.removeprefix("spacy:") for parser in corpus.parsers or params.parsers if parser.startswith("spacy:")
    ]
    # The study's parsers may be for another corpus's language; a saved folder is the user's own.
    suitable = [model for model in names if corpus.parsers or "/" in model or model.startswith(f"{corpus.language}_")]
    return [*installed, *suitable, small][0]


def text_pipeline(params: Parameters, name: str) -> TextPipeline:
    model = text_model(params, name)
    pipeline = SpacyText(model, language=params.corpora[name].language, any_language=True)
    if params.filters.verb and not pipeline.can_tag:
        raise UserError(f'The model "{model}" has no tagger to find verbs. Choose another, or set filters.verb=false.')
    return pipeline


def load_parsers(study: Study) -> Panel:
    """Each corpus's own `parsers`. Else its given trees, if any, and the study's; else the model that segments it."""
    return panel_for(study.params, given=study._facts("reading").get("given", {}))


def panel_for(params: Parameters, *, given: Mapping[str, str]) -> Panel:
    """`given` has the annotation scheme of each corpus that came parsed."""
    panel: Panel = {}
    for name, corpus in params.corpora.items():
        names = corpus.parsers or [*["given"] * (name in given), *params.parsers]
        if "given" in names and name not in given:
            raise UserError(f'The corpus {name} is not parsed CoNLL-U, so it has no "given" trees. Name a parser.')
        panel[name] = [
            Given(given[name])
            if parser == "given"
            else load_parser(parser, language=corpus.language, any_language=bool(corpus.parsers))
            for parser in dict.fromkeys(names or [f"spacy:{text_model(params, name)}"])
        ]
    return panel
