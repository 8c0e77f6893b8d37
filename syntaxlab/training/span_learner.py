"""Training the tagger and constituency parser."""

from collections.abc import Sequence
from pathlib import Path

from syntaxlab.evaluation.brackets import count_brackets, shares
from syntaxlab.models.folder import Card
from syntaxlab.models.loading import build, run
from syntaxlab.models.spans import span_vocabulary
from syntaxlab.penn.bracketing import Bracketing
from syntaxlab.training.torch_learner import NetworkLearner


class SpanLearner(NetworkLearner):
    def __init__(self, card: Card, train: Sequence[Bracketing], device: str, folder: Path) -> None:
        super().__init__(build(card, span_vocabulary(train), folder).to(device))

    def predict(self, sentences: Sequence[Bracketing]) -> Sequence[Bracketing]:
        return run(self._network, [sentence.words for sentence in sentences])


def span_scores(predictions: Sequence[Bracketing], dev: Sequence[Bracketing]) -> dict[str, float]:
    found = shares(count_brackets(zip(dev, predictions, strict=True))[0].sum())
    return {name: round(float(found[name]), 2) for name in ("f1", "pos")}
