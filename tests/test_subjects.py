"""One subject for each clause: a noun phrase, an empty one, or none."""

import pytest
import torch

from syntaxlab.parsers.constituency import ConstituencyParser
from syntaxlab.parsers.networks.settings import Settings
from syntaxlab.parsers.networks.span_parser import SpanParser, span_vocabulary
from tests.helpers import ROOT
from tests.letters import TINY, line, whole

INVERTED = "(IP-MAT (ADVP (ADV then)) (VBD threw) (NP-SBJ (PRO he)) (NP-OB1 (PRO it)))"
CONJOINED = "(IP-MAT (CONJ and) (NP-SBJ *con*) (VBD threw) (NP-OB1 (PRO it)))"
IMPERATIVE = "(IP-IMP (VBI throw) (NP-OB1 (PRO it)))"
GOLD = [INVERTED, CONJOINED, IMPERATIVE]


@pytest.fixture(scope="module")
def network():
    torch.manual_seed(0)
    batch = list(map(whole, GOLD)) * 3
    network = SpanParser(span_vocabulary(batch), Settings(**TINY, one_subject=True))
    optimizer = torch.optim.Adam(network.parameters(), 0.01)
    for _ in range(80):
        optimizer.zero_grad()
        network.loss(batch).backward()
        optimizer.step()
    return network.eval()


def parsed(network):
    with torch.no_grad():
        return list(map(line, network.predict([whole(text).words for text in GOLD])))


def test_only_phrases_that_mostly_have_a_subject_are_clauses(network):
    assert network.vocabulary["clauses"] == ["IP-MAT"] and parsed(network) == GOLD


@pytest.mark.parametrize("label", ["NP-SBJ", "NP-OB1"])
def test_a_clause_gets_its_one_subject_whether_the_brackets_gave_it_two_or_none(network, monkeypatch, label):
    tree = network._assembler.tree

    def mislabelled(*given, **options):
        spans = tree(*given, **options)
        is_main = spans[0].label == "IP-MAT"
        return [span._replace(label=label) if is_main and span.label[:2] == "NP" else span for span in spans]

    monkeypatch.setattr(network._assembler, "tree", mislabelled)
    assert parsed(network) == GOLD
    monkeypatch.setattr(network, "subjects", None)
    assert parsed(network)[0] != INVERTED


def test_a_model_of_format_5_still_opens_with_its_choice_of_subjects():
    parser = ConstituencyParser(ROOT / "tests/fixtures/constituency-model-5")
    assert parser._network.subjects and list(map(line, parser.parse([["and", "see", "not", "it", "."]]))) == [
        "(IP-MAT (CONJ and) (NP-SBJ *con*) (VBP see) (NEG not) (NP-OB1 (PRO it)) (PUNC .))"
    ]
