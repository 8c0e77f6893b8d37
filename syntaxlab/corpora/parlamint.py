"""ParlaMint's TEI, in its plain-text form, for any parliament."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from syntaxlab.corpora.markup import PARAGRAPH, Element, elements, line_of, text_of
from syntaxlab.corpora.passages import Context, Passage
from syntaxlab.dates import iso_date
from syntaxlab.errors import UnknownFormat
from syntaxlab.files import File, name_parts

People = dict[str, tuple[str, list[tuple[str, str, str]]]]  # by id: the name, and each party with its from and to

_ID = "{http://www.w3.org/XML/1998/namespace}id"
_CHAMBERS = {"#parla.lower": "lower house", "#parla.upper": "upper house", "#parla.uni": "parliament"}
_ASIDES = ("kinesic", "vocal", "incident", "note")


def read_parlamint(path: File, context: Context) -> Iterator[Passage]:
    """Each utterance. Names and parties come from the file's list of persons, or the corpus's beside or above it."""
    people = _people_nearby(path.parent) if isinstance(path, Path) else {}
    people = people | _people(element for element, _ in elements(path, ("person",)))
    date, chamber, announced, utterances = "", "", "", 0
    for element, _ in elements(path, ("teiHeader", "note", "u")):
        if element.tag == "teiHeader":
            dates = element.findall(".//settingDesc//date") + element.findall(".//sourceDesc//date")
            written = next(filter(None, (found.get("when") or found.get("from") for found in dates)), "")
            date = iso_date(written, source=str(path), place="header")
            marks = [mark for meeting in element.iter("meeting") for mark in meeting.get("ana", "").split()]
            chamber = next((_CHAMBERS[mark] for mark in marks if mark in _CHAMBERS), "")
        elif element.tag == "note":
            announced = line_of(element) if element.get("type") == "speaker" else announced
        else:
            if element.find(".//w") is not None:
                raise UnknownFormat(f"{path} is ParlaMint's annotated TEI. Use its plain TEI or its CoNLL-U.")
            who, utterances = element.get("who", "").lstrip("#"), utterances + 1
            name, parties = people.get(who, (announced or who, []))
            metadata = {
                "speaker": name,
                "party": next((party for party, start, end in parties if start <= date <= end), ""),
                "chamber": chamber,
                "person_id": who,
                "role": element.get("ana", "").lstrip("#").partition(" ")[0],
            }
            place, announced = f"{path}, utterance {utterances}", ""
            text = text_of(element, _render)
            yield Passage(document=name_parts(path)[0], date=date, text=text, place=place, metadata=metadata)
    if not utterances:
        raise UnknownFormat(
            f"{path} is TEI without utterances (<u>), so no ParlaMint sitting. Export its text as .txt."
        )


def _render(element: Element) -> str | None:
    if element.tag == "seg":
        return PARAGRAPH + text_of(element, _render).replace("\n\n", PARAGRAPH)
    if element.tag in _ASIDES:  # in brackets on a line of its own, for the rule on interjections
        words = " ".join(line_of(element).replace("(", " ").replace(")", " ").split())
        return f"\n({words[:1].upper()}{words[1:500]})\n" if words[:1].isalpha() else " "
    return " " if element.tag == "gap" else None


def _people(persons: Iterable[Element]) -> People:
    people: People = {}
    for person in persons:
        names = person.findall("persName[1]/forename") + person.findall("persName[1]/surname")
        parties = [
            (ref.partition(".")[2], found.get("from", ""), found.get("to", "9999") + "~")  # ~ sorts after any day
            for found in person.findall("affiliation[@role='member']")
            if "party." in (ref := found.get("ref", "")).lower() or "group." in ref.lower()
        ]
        people[person.get(_ID, "")] = " ".join(map(line_of, names)), sorted(parties, key=lambda p: p[1], reverse=True)
    return people


def _people_nearby(folder: Path) -> People:
    lists = [path for near in (folder, folder.absolute().parent) for path in sorted(near.glob("*-listPerson.xml*"))]
    return _people_in(lists[0], lists[0].stat().st_mtime_ns) if lists else {}


@lru_cache(maxsize=1)
def _people_in(path: Path, modified: int) -> People:
    return _people(element for element, _ in elements(path, ("person",)))
