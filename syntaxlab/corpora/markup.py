"""Streaming XML. The standard library's parser fetches nothing, and bounds the growth of internal entities."""

import html.entities
import io
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import IO, Any
from xml.etree.ElementTree import Element, ParseError, XMLParser, iterparse
from xml.parsers import expat

from syntaxlab.errors import UserError
from syntaxlab.files import File, open_bytes, open_text

PARAGRAPH = "\u2029"

_DEEPEST = 200
_DECLARED = re.compile(rb"""<\?xml[^>]*encoding=["'](?!utf)([\w-]+)""", re.IGNORECASE)


@contextmanager
def _events(path: File) -> Iterator[Iterator[tuple[str, Any]]]:
    with open_bytes(path) as raw:
        declared = _DECLARED.match(raw.read(200))
    parser = XMLParser()
    parser.entity.update({name[:-1]: text for name, text in html.entities.html5.items()})  # of DTDs never read
    try:
        with open_bytes(path) if declared else open_text(path) as file:
            source: IO[str] = io.TextIOWrapper(file, declared[1].decode()) if declared else file  # type: ignore
            yield iterparse(_Trimmed(source), ("start", "end"), parser)
    except LookupError as error:
        if type(error) is not LookupError:
            raise
        raise UserError(f"{path} declares an {error}. Save it as UTF-8.") from None
    except ParseError as error:
        cause = expat.ErrorString(error.code)
        if "entity" in cause or "amplification" in cause:
            cure = "Entities that are external, or that grow hugely, are never expanded. Write their text out."
        elif cause.startswith(("no element", "unclosed")):
            cure = "The file is cut short. Copy or download it again."
        else:
            cure = "Mend the file there, or download it again."
        raise UserError(f"{path}, line {error.position[0]}: the XML cannot be read ({cause}). {cure}") from None


class _Trimmed:
    """A text stream without the white space that editors leave before the XML declaration."""

    def __init__(self, source: IO[str]) -> None:
        self._source, self._begun = source, False

    def read(self, size: int = -1) -> str:
        text, begun, self._begun = self._source.read(size), self._begun, True
        return text if begun else text.lstrip()


def root_tag(path: File) -> str:
    with _events(path) as events:
        return next(events)[1].tag.rpartition("}")[2]


def elements(path: File, tags: Collection[str]) -> Iterator[tuple[Element, list[Element]]]:
    """Each outermost element with one of these tags, and its ancestors, the root first.

    Namespaces are dropped from tags. What has been read is let go, so memory stays flat.
    """
    ancestors: list[Element] = []
    inside = 0
    with _events(path) as events:
        for event, element in events:
            if event == "start":
                element.tag = element.tag.rpartition("}")[2]
                inside += element.tag in tags
                ancestors.append(element)
                if len(ancestors) > _DEEPEST:
                    raise UserError(f"{path} nests its elements over {_DEEPEST} deep. Look for unclosed tags.")
                continue
            ancestors.pop()
            inside -= element.tag in tags
            if not inside:
                if element.tag in tags:
                    yield element, ancestors
                if ancestors:
                    ancestors[-1].remove(element)


def text_of(element: Element | None, render: Callable[[Element], str | None] = lambda child: None) -> str:
    """The text in an element. `render` may give a descendant's text in its place; PARAGRAPH ends a paragraph."""

    def parts(parent: Element) -> Iterator[str]:
        yield parent.text or ""
        for child in parent:
            rendered = render(child)
            yield from parts(child) if rendered is None else [rendered]
            yield child.tail or ""

    text = "" if element is None else "".join(parts(element))
    # Blank lines in XML are only layout. Single line ends stay, for the rules on hyphens and page numbers.
    paragraphs = ("\n".join(filter(None, map(str.strip, part.split("\n")))) for part in text.split(PARAGRAPH))
    return "\n\n".join(filter(None, paragraphs))


def line_of(element: Element | None) -> str:
    return " ".join(text_of(element).split())
