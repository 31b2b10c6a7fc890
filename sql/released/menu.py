"""The citation menu of release 0.1.0, from the citations as it stored them."""

import re
from collections import Counter
from datetime import date
from typing import Any, NamedTuple

from . import WORDING

Provision = tuple[tuple[str, str], ...]
Menu = list[dict[str, str]]


class Source(NamedTuple):
    type: str
    number: str | None = None
    year: int | None = None
    date: str | None = None
    body: str | None = None
    annex: str | None = None
    series: str | None = None


class SourceType(NamedTuple):
    kind: str
    scheme: str
    stem: str
    label: str


_TYPES = {key: SourceType(*row) for key, row in WORDING["types"].items()}
_CODES = {Source(*source): label for label, source in WORDING["codes"].items()}
_GENERIC_TYPES = ("act", "decree", "other_document")
_MOST_PARTS_OF_AN_ARTICLE = 5
_MONTHS = (
    *("gennaio", "febbraio", "marzo", "aprile", "maggio", "giugno"),
    *("luglio", "agosto", "settembre", "ottobre", "novembre", "dicembre"),
)
_LEVELS = {
    "all": "allegato {}",
    "cons": "considerando {}",
    "art": "art. {}",
    "comma": "comma {}",
    "let": "lett. {})",
    "num": "n. {}",
    "punto": "punto {}",
    "periodo": "periodo {}",
}
_LATIN_SUFFIX = (
    r"(?:(?:un|duo|ter|quater|quin(?:quies)?|se[xp](?:ies|ties)?|octies|novies|duode|unde)?(?:dec|vic)ies"
    r"|bis|ter|quater|quinqu?ies|sexies|septies|octies|no[nv]ies)"
)
_SUFFIX = re.compile(rf"(?<=.)({_LATIN_SUFFIX}\d?)$")


def menu_of(citations: list[dict[str, Any]]) -> Menu:
    cited: dict[tuple[Source, Provision], None] = {}
    for citation in citations:
        source = Source(*citation["source"])
        if citation.get("role", "authority") == "authority" and (source.type not in _GENERIC_TYPES or source.number):
            provision = tuple((level, value) for level, value in citation["provision"])
            cited[source._replace(date=None) if source.number else source, provision] = None
    parts = Counter((source, provision[:1]) for source, provision in cited)
    with_article = {source for source, provision in cited if provision}
    items = {}
    for source, provision in cited:
        if provision or source not in with_article:
            shown = provision if parts[source, provision[:1]] <= _MOST_PARTS_OF_AN_ARTICLE else provision[:1]
            kind, ref = _TYPES[source.type].kind, _standard_form(source, shown)
            items[kind, ref] = {"type": kind, "ref": ref}
    return list(items.values())


def _standard_form(source: Source, provision: Provision = ()) -> str:
    parts = ", ".join(_LEVELS[level].format(_SUFFIX.sub(r"-\1", value)) for level, value in provision)
    name = _name(source)
    if not parts or not name:
        return parts or name
    if _TYPES[source.type].kind == "case_law":
        return f"{name}, {parts}"
    return f"{parts}{',' if len(provision) > 1 else ''} {name}"


def _name(source: Source) -> str:
    type_ = _TYPES[source.type]
    if code := _CODES.get(source._replace(date=None)):
        return code
    if type_.scheme == "eu_case":
        return f"{type_.label}, causa {type_.stem[0]}-{source.number}/{str(source.year)[2:]}"
    if type_.scheme == "celex" and source.number and source.year:
        year_first = source.type != "regolamento" or source.year >= 2015
        numbering = f"{source.year}/{source.number}" if year_first else f"n. {source.number}/{source.year}"
        union = "CEE" if source.year < 1994 else "CE" if source.year < 2010 else "UE"
        return (
            f"{type_.label} ({union}) {numbering}"
            if source.type == "regolamento"
            else f"{type_.label} {numbering}/{union}"
        )
    words = [_annex(source), type_.label, "pen." if source.series == "PEN" else "", _body(source), _numbering(source)]
    return " ".join(filter(None, words))


def _annex(source: Source) -> str:
    if source.annex in (None, "tariffa", "tabella"):
        return f"{source.annex.capitalize()} allegata al" if source.annex else ""
    return f"allegato {source.annex.upper()} al"


def _body(source: Source) -> str:
    if not source.body:
        return ""
    return str(
        WORDING["issuers"][source.body]
        if _TYPES[source.type].kind == "administrative_practice"
        else WORDING["places"][source.body]
    )


def _numbering(source: Source) -> str:
    kind = _TYPES[source.type].kind
    if not source.number:
        day = date.fromisoformat(source.date) if source.date else None
        return f"{day.day} {_MONTHS[day.month - 1]} {day.year}" if day else f"del {source.year}" if source.year else ""
    series = source.series if kind == "administrative_practice" else None
    numbering = "/".join(str(part) for part in (source.number, series, source.year) if part)
    return numbering if kind == "legislation" and source.year else f"n. {numbering}"
