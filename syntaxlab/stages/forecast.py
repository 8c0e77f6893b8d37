"""A rough estimate of a heavy step's time and disk space, before it begins."""

import shutil
from collections.abc import Mapping, Sequence

from syntaxlab.logs import log
from syntaxlab.names import GIVEN
from syntaxlab.study import Study

# Words a second on one core, and bytes on disk for each word. They are from an AMD EPYC (Zen 2).
_READING = {False: 100_000, True: 25_000}  # raw text, and given trees
_TAGGING, _LEMMAS, _ANALYSIS = 30_000, 35_000, 25_000
_PARSERS = {"starter-biaffine": 15_000, "starter-stackptr": 7_000, "starter-spacy": 30_000, "starter-encoder": 650}
_OTHER_PARSER = 1_000
_BRACKETS = {False: 5_000, True: 750}  # without an encoder, and with that of the preset `strong`
_TEXT_BYTES, _TREE_BYTES, _BRACKET_BYTES = 10, 100, 50
_SENTENCE, _PERIODS = 25, 10  # words, and periods where they are not known yet
_FIXED = 90  # seconds for figures and the report


def forecast_study(study: Study, words: Mapping[str, int], parsers: Mapping[str, Sequence[str]]) -> None:
    """For a study of dependency trees, from each corpus's words."""
    params, seconds, space = study.params, float(_FIXED), 0.0
    for name, total in words.items():
        given, sample, counted = GIVEN in parsers[name], total, total * bool(params.constructions)
        if params.per_cell != "all":
            periods = _PERIODS if params.periods == "auto" else len(params.periods)
            sample = min(total, params.per_cell * periods * sum(params.length_bins))
        if params.construction_sentences != "all" and list(parsers[name]) != [GIVEN]:
            own = len(params.constructions) / len({corpus.language for corpus in params.corpora.values()})
            counted = min(total, int(own * params.construction_sentences * _SENTENCE / 2))  # their samples overlap
        seconds += total / _READING[given] + (sample + counted) * _seconds_a_word(parsers[name])
        space += total * _TEXT_BYTES + (sample + counted) * _TREE_BYTES * len(parsers[name]) + sample * _TREE_BYTES
    _say(study, f"the whole study, with {sum(words.values()):,} words,", seconds, space)


def forecast_parsing(study: Study, words: Mapping[str, int], parsers: Mapping[str, Sequence[str]]) -> None:
    seconds = sum(total * _seconds_a_word(parsers[name]) for name, total in words.items())
    space = sum(total * _TREE_BYTES * len(parsers[name]) for name, total in words.items())
    _say(study, f"parsing and measuring {sum(words.values()):,} words", seconds, space)


def forecast_books(study: Study, words: int, *, has_encoder: bool) -> None:
    _say(study, f"parsing {words:,} words", words / _BRACKETS[has_encoder], words * _BRACKET_BYTES)


def _seconds_a_word(parsers: Sequence[str]) -> float:
    text_model = 0 if GIVEN in parsers else 1 / _TAGGING + 1 / _LEMMAS
    parsing = sum(1 / _PARSERS.get(name, _OTHER_PARSER) for name in parsers if name != GIVEN)
    return text_model + parsing + len(parsers) / _ANALYSIS


def _say(study: Study, what: str, seconds: float, space: float) -> None:
    free = shutil.disk_usage(study.folder).free
    log.info(
        f"Estimate: {what} takes roughly {_duration(seconds)} on one core, less what can be reused, and "
        f"{_size(space)} of disk."
    )
    if space > free:
        log.warning(
            f"only {_size(free)} are free for {study.folder}. Free some space, or choose another disk with --out."
        )


def _duration(seconds: float) -> str:
    for unit, size in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 1.5 * size:
            return f"{round(seconds / size):,} {unit}"
    return f"{max(1, round(seconds / 10)) * 10} seconds"


def _size(size: float) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{max(1, round(size / 1e6))} MB"
