"""The commands that stand before a query, such as `node: IP*`."""

import re
from collections.abc import Sequence
from pathlib import Path

from lark import Token

from syntaxlab.errors import suggest
from syntaxlab.query.corpussearch.definitions import QUERIES, Definitions, find_definitions
from syntaxlab.query.corpussearch.doubts import of_pattern
from syntaxlab.query.corpussearch.model import IGNORED, Listing
from syntaxlab.query.corpussearch.patterns import Pattern
from syntaxlab.query.corpussearch.syntax import Text

_LISTS = ("node", "ignore_nodes", "ignore_words", "print_only", "pos_labels", "text_labels")
_ADDITIONS = {"add_to_ignore": "ignore_nodes", "add_to_ignore_words": "ignore_words"}
_SWITCHES = ("nodes_only", "remove_nodes", "print_complement", "copy_corpus")
_SWITCHES_OF_LISTINGS = ("reformat_corpus", "make_lexicon", "add_IDs")
_COMMENTS = ("corpus_comment_begin", "corpus_comment_end", "corpus_line_comment")
# They shape CorpusSearch's own files, and change no hit.
_WITHOUT_EFFECT = (
    *("print_indices", "print_ur_text", "ur_text_only", "only_ur_text", "set_margin", "multi_output", "output_format"),
    *("corpus_encoding", "corpus_file_extension", "errors_to_output", "append_to_CODING", "show_only"),
)
_ENCODINGS = re.compile(r"utf.?(8|16.*)|(us.)?ascii|iso.?8859.1|latin.?1|(cp|windows).?1252", re.IGNORECASE)
_UNSUPPORTED = ("make_label_lexicon", "make_tag_list", "local_frames", "reconstruct")
_TRUTH = {"t": True, "true": True, "f": False, "false": False}


class Settings:
    """What the `lines` of the preferences and the query file say. A later line overrides an earlier one."""

    def __init__(self, lines: Sequence[tuple[Text, Token]], folder: Path) -> None:
        self._lists = {"ignore_nodes": IGNORED, "ignore_words": rf"{IGNORED}|0|\**"}
        self._switches: dict[str, bool] = {}
        self._opening = ""
        self.comments: list[tuple[str, str]] = []
        self.warnings: list[str] = []
        parts = [(text, line, line.partition(":")[0].strip(), line.partition(":")[2].strip()) for text, line in lines]
        self.definitions = Definitions(
            _definitions(text, line, value, folder) for text, line, key, value in parts if key == "define"
        )
        for text, line, key, value in parts:
            try:
                self.warnings += [text.pointing(line, problem) for problem in self._set(key, value)]
            except ValueError as error:
                raise text.error(line, str(error)) from None

    def pattern(self, key: str) -> Pattern | None:
        return Pattern(self._lists[key]) if self._lists.get(key) else None

    @property
    def switches(self) -> dict[str, bool]:
        switches = {key: self._switches.get(key, False) for key in _SWITCHES}
        return switches | {"nodes_only": switches["nodes_only"] or switches["remove_nodes"]}

    @property
    def listing(self) -> Listing | None:
        if labels := self.pattern("print_only"):
            return Listing("print_only", labels, add_ids=self._switches.get("add_IDs", False))
        if self._switches.get("make_lexicon"):
            return Listing("make_lexicon", self.pattern("pos_labels"), self.pattern("text_labels"))
        return Listing("reformat_corpus") if self._switches.get("reformat_corpus") else None

    def _set(self, key: str, value: str) -> list[str]:
        """Returns warnings."""
        if key in (*_LISTS, *_ADDITIONS):
            return self._set_list(key, value)
        if key in (*_SWITCHES, *_SWITCHES_OF_LISTINGS):
            if value.lower() not in _TRUTH:
                raise ValueError(f'{key} is "{value}". Write t or f.')
            self._switches[key] = _TRUTH[value.lower()]
            if key == "nodes_only" and not self._switches[key]:
                self._switches["remove_nodes"] = False
        elif key in _COMMENTS:
            self._set_comment(key, value)
        elif key == "corpus_encoding" and not _ENCODINGS.fullmatch(value):
            return [f"files are read as UTF-8, UTF-16 or Windows-1252, and not as {value}. Save them as UTF-8."]
        elif key in _UNSUPPORTED and _TRUTH.get(value.lower(), True):
            raise ValueError(f"{key} is not supported. Remove the line, or run this file in CorpusSearch.")
        elif key not in ("define", *_WITHOUT_EFFECT, *_UNSUPPORTED):
            cure = suggest(key, ["define", "query", *_LISTS, *_ADDITIONS, *_SWITCHES, *_SWITCHES_OF_LISTINGS])
            raise ValueError(f'there is no command "{key}". {cure}')
        return []

    def _set_list(self, key: str, value: str) -> list[str]:
        value = re.sub(r"\s*\|\s*", "|", value)
        try:
            if re.search(r"\s", value):
                raise ValueError("it has a space. Put | between alternatives")
            pattern = None if value == "null" else Pattern(self.definitions.put_in(value))
        except ValueError as error:
            raise ValueError(f"the value of {key} cannot be read: {error}.") from None
        before = [self._lists[_ADDITIONS[key]]] if key in _ADDITIONS else []
        alternatives = [*before, *(pattern.alternatives if pattern else ())]
        self._lists[_ADDITIONS.get(key, key)] = "|".join(filter(None, alternatives))
        return list(of_pattern(pattern)) if pattern else []

    def _set_comment(self, key: str, value: str) -> None:
        if not value or value.startswith("(") or (key == "corpus_comment_end" and not self._opening):
            raise ValueError("write the marks like corpus_comment_begin: <+ and then corpus_comment_end: +>")
        if key == "corpus_comment_begin":
            self._opening = value
        else:
            self.comments.append((self._opening, value) if key == "corpus_comment_end" else (value, ""))


def _definitions(text: Text, line: Token, name: str, folder: Path) -> Path:
    path = find_definitions(name, folder)
    if path is None:
        places = dict.fromkeys(str(place.absolute()) for place in (folder, Path()) if place != QUERIES)
        raise text.error(line, f'there is no file "{name}" in {" or ".join(places)}. Put the definitions there.')
    return path
