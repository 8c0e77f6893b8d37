"""The keys under `historical`, for notebooks 11 to 14, and under `atlas`."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, field_validator, model_validator

from syntaxlab._io.errors import suggest
from syntaxlab._io.keys import Names, Positive, Section, Values
from syntaxlab.names import EARLY_PARSERS, FUNCTION_TAGS, has_slash
from syntaxlab.parsers.networks.settings import CONSTITUENCY, Preset, Pretraining, Settings, settings_for
from syntaxlab.study.sections import Labelled, ModelSettings, checked_model_names

Share = Annotated[float, Field(gt=0, lt=0.5)]


class Constituency(Section):
    preset: Literal[Preset, "strong"] = "cpu"
    """The model's size: `cpu`, `strong` or `gpu`."""
    pretraining: Pretraining = "none"
    """No encoder, a `modern` one, or one `adapted` to the books. For `strong`, the default is `modern`."""
    train_words: Positive | Literal["all"] = "all"
    """The words to train on, drawn at random."""
    with_function_tags: bool | Literal["all"] = True
    """`false` learns none, and `all` every one that the treebank has 100 times."""
    with_empty_categories: bool = False
    """Learn empty subjects, complementizers and wh-traces."""
    settings: ModelSettings = {}
    """Changes to the preset."""

    @model_validator(mode="before")
    @classmethod
    def _strong_has_an_encoder(cls, values: Any) -> Any:
        is_strong = isinstance(values, dict) and values.get("preset") == "strong"
        return {"pretraining": "modern"} | values if is_strong else values

    @property
    def resolved(self) -> Settings:
        return settings_for(CONSTITUENCY, self.preset, self.settings)


class Alternation(Section):
    """The queries of one context. A clause counts for the first that finds it, in this order."""

    set_aside: Values = []
    new: Annotated[str, Field(min_length=1)]
    old: Annotated[str, Field(min_length=1)]

    @property
    def queries(self) -> list[str]:
        return [*self.set_aside, self.new, self.old]


#: Its queries, or a construction's name or file.
Context = Annotated[
    Alternation | str, BeforeValidator(lambda own: own if isinstance(own, str) else Alternation.model_validate(own))
]

DO_SUPPORT: dict[str, Context] = {
    "Negative declaratives": Alternation(set_aside=["inverted"], new="do-not", old="verb-not"),
    "Questions": Alternation(set_aside=["non-inverted"], new="do-subj", old="verb-subj"),
    "Negative imperatives": Alternation(new="do-not-imperative", old="verb-not-imperative"),
}


class Historical(Section):
    # Notebook 11
    treebank: Values = []
    """`.psd` files, or a name such as `pceec2`."""
    treebank_metadata: str = ""
    """A table that overrides its years and authors."""
    function_tags: Names = list(FUNCTION_TAGS)
    """The function tags that a parser learns."""
    split: Literal["auto", "paper", "seeded"] = "auto"
    """`paper` divides PPCEME as Kulick and Ryant do, and `seeded` any treebank at random, by texts."""
    dev_share: Share = 0.05
    """The share of the words that choose the best model."""
    test_share: Share = 0.1
    """The share that it is scored on."""
    books: Values = []
    """The XML of early books."""
    book_metadata: str = ""
    """A table that overrides their years, authors and titles."""
    rare_below: Annotated[int, Field(ge=0)] | Literal["auto"] = "auto"
    """A sentence is left out if one of its characters is rarer than this in the books."""
    max_tokens: Positive = 800
    """Sentences of more words are left out."""
    # Notebook 12
    models: dict[str, Constituency] = {}
    """Each constituency model's name, with its keys under it."""
    parser: str = ""
    """What parses the books: `quick` or `strong` from your cache, a model's name, or a `./folder`. Else the first."""
    # Notebook 13
    imported: Labelled = {}
    """Other parsers' trees for the test part, as `name: file`."""
    scored_queries: Values = []
    """Your own `.q` files or `./folders`, to score on the test part."""
    folds: Annotated[int, Field(ge=0)] = 0
    """The number of other splits to train and score on."""
    fold_model: str = ""
    """The model whose settings they use. By default, the first."""
    # Notebook 14
    variant: str = "do-support"
    """What figures call the new variant. With `contexts` of your own, it is "the new variant" unless you say."""
    contexts: Annotated[dict[str, Context], Field(min_length=1)] = DO_SUPPORT
    """For each context, a construction, or the queries `new`, `old` and perhaps `set_aside`."""
    exclude_verbs: Names = []
    """Verbs whose hits are rejected."""
    rejected: Values = []
    """Tables with your marks that lie outside `hits/`."""
    period_width: Positive = 25
    """The years in each period."""
    slope_margin: Annotated[float, Field(gt=0)] = 0.5
    """The greatest difference of slopes, in log-odds a century, that counts as a constant rate."""
    review_query: str = "negation"
    """The query whose sentences the `corrected` trees are a random sample of."""
    review_size: Positive = 400
    """The sentences in each context's review sheet."""
    review_period_width: Positive = 100
    """The years in each period that a review corrects."""
    corrected: Values = []
    """Trees that you have corrected, of such a random sample."""
    gold: Values = []
    """Checked trees of the books, which answer a review in your place."""

    @property
    def main_parser(self) -> str:
        """The name or the folder of the model that parses the books; "" if there is none."""
        return self.parser or next(iter(self.models), "")

    _model_names = field_validator("models")(checked_model_names)

    @model_validator(mode="before")
    @classmethod
    def _with_variant(cls, given: Any) -> Any:
        is_own = isinstance(given, dict) and isinstance(own := given.get("contexts"), dict) and own.keys() - DO_SUPPORT
        return {"variant": "the new variant"} | given if is_own else given

    @model_validator(mode="after")
    def _complete(self) -> "Historical":
        if not self.treebank and not (self.books and self.parser):
            raise ValueError('the parameter "treebank" is missing or empty. Add it, as in params/do-support.yml.')
        if not self.treebank and (self.models or self.imported):
            raise ValueError('models are trained and scored on a "treebank". Add one.')
        for key, name in (("parser", self.parser), ("fold_model", self.fold_model)):
            if name and name not in self.models and (key != "parser" or not (has_slash(name) or name in EARLY_PARSERS)):
                cure = suggest(name, self.models) if self.models else "Name quick or strong, or add it under models."
                raise ValueError(f'"{key}" names the model {name}, which the study lacks. {cure}')
        if self.folds == 1 or (self.folds and not self.models):
            raise ValueError('"folds" needs a model to train, and is 0 or at least 2.')
        for name, model in self.models.items():
            if model.pretraining == "adapted" and not self.books:
                raise ValueError(f'the model {name} is adapted to the study\'s "books". Name some.')
        if shared := set(self.imported) & set(self.models):
            raise ValueError(f'"imported" has the name {min(shared)}, which is a model\'s. Choose another.')
        return self


class AtlasEntry(Section):
    since: int = 0
    """The first year that its model uses."""
    lead: str = ""
    """The column whose groups are compared, if they have five authors."""
    expected_leader: str = ""
    """The group that the literature has in the lead."""


class AtlasKeys(Section):
    treebanks: Annotated[dict[str, Values], Field(min_length=1)]
    """For each language, a name or a folder. Of a list, the first that is there counts."""
    changes: Annotated[dict[str, Annotated[AtlasEntry, BeforeValidator(lambda own: own or {})]], Field(min_length=1)]
    """The constructions, each with any of the three keys below."""
