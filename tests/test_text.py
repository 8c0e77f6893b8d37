import pytest

from syntaxlab import UserError
from syntaxlab.parsers import load_parser
from syntaxlab.text import Sentence
from syntaxlab.text.cleaning import RULES, clean
from syntaxlab.text.filters import TEXT_FILTERS, first_failed, rejoin_semicolons
from syntaxlab.text.spacy_models import SpacyText


@pytest.mark.parametrize(
    ("passage", "paragraphs"),
    [
        ("One\r\nline.\r\n\r\nTwo\u00a0 \tlines.", ["One line.", "Two lines."]),
        ("The noble\n[238\nLord spoke.", ["The noble Lord spoke."]),
        ("It runs\n\n- 12 -\n\non here.", ["It runs on here."]),
        ("Done.\n\n12\n\nNext.", ["Done.", "Next."]),
        ("We won [Applause]. He c[oul]d not.", ["We won. He c[oul]d not."]),
        ("• First.\n\n--Second -- so.", ["First.", "Second -- so."]),
        ("Ma\u0308rz, daß Ver\u00adfassung", ["März, daß Verfassung"]),
    ],
)
def test_cleaning(passage, paragraphs):
    assert clean(passage, rules=RULES)[0] == paragraphs


def test_rules_report_and_can_be_off():
    assert clean("Yes [Laughter].", rules=RULES)[1] == [("bracketed_notes", "[Laughter]")]
    assert clean("Yes [Laughter].", rules=[]) == (["Yes [Laughter]."], [])


def test_a_huge_paragraph_is_cut_between_sentences():
    text = " ".join(["This sentence comes again."] * 45_000)
    pieces = clean(text, rules=RULES)[0]
    assert " ".join(pieces) == text
    assert all(len(piece) <= 100_000 and piece.endswith(".") for piece in pieces)


@pytest.mark.parametrize(
    ("text", "failed"),
    [
        ('Über „dies“ und "das" (so) reden wir?', ""),
        ("we go.", "capital"),
        ("We go;", "ending"),
        ("Er sagte „nein.", "quotes"),
        ("We (go].", "brackets"),
    ],
)
def test_filters(text, failed):
    assert first_failed(text, filters=TEXT_FILTERS) == failed
    assert first_failed(text, filters=set(TEXT_FILTERS) - {failed}) == ""


def test_semicolon_splits_are_rejoined():
    parts = [Sentence(text=text, words=text.split()) for text in ("We came;", "we saw", "; we won.", "Then rest.")]
    joined = rejoin_semicolons("We came; we saw; we won. Then rest.", parts)
    assert [sentence.text for sentence in joined] == ["We came; we saw; we won.", "Then rest."]
    assert len(joined[0].words) == 7


def test_spacy_segments_and_tags():
    pipeline = SpacyText("en_core_web_sm", language="en")
    (sentences,) = pipeline.segment(["Mr. Smith didn't go. He is here."])
    assert [sentence.words for sentence in sentences] == [
        ["Mr.", "Smith", "did", "n't", "go", "."],
        ["He", "is", "here", "."],
    ]
    assert sentences[0].spaces == [True, True, False, True, False, False]
    assert list(pipeline.tag(sentences))[1] == ["PRON", "AUX", "ADV", "PUNCT"]


@pytest.mark.parametrize(("model", "scheme"), [("en_core_web_sm", "ClearNLP"), ("de_core_news_sm", "TIGER")])
def test_spacy_parsers_keep_the_words_and_give_one_root(model, scheme):
    parser = load_parser(f"spacy:{model}", language=model[:2])
    sentence = Sentence(text="We can't go. They left.", words=["We", "can't", "go", ".", "They", "left", "."])
    (parse,) = parser.parse([sentence])
    assert (parser.name, parser.scheme, parser.crossing_arcs) == (model, scheme, True)
    assert (len(parse.heads), parse.heads.count(0), parse.relations[-1]) == (7, 1, "punct")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("spacy:en_core_web_xl", "not installed.*spacy download en_core_web_xl"),
        ("spacey:en_core_web_sm", 'mean "spacy"'),
        ("en_core_web_sm", "like spacy:en_core_web_sm"),
        ("spacy:de_core_news_sm", 'is for the language "de"'),
        ("spacy:/no/such/folder", "not a saved spaCy pipeline"),
    ],
)
def test_parser_mistakes(name, message):
    with pytest.raises(UserError, match=message):
        load_parser(name, language="en")
