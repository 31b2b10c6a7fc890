"""Reads which judgment a text is: court, number, year and date."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from judgments_dagster.citations import Source
from judgments_dagster.citations.case_law import Court, Decisions
from judgments_dagster.citations.numbering import DATE, NUMBER_SIGN, full_year, pattern, read_date
from judgments_dagster.citations.parse import parse_phrases
from judgments_dagster.citations.tables import PLACES, SOURCE_TYPES
from judgments_dagster.documents.copies import wording_digest
from judgments_dagster.documents.courts import CASSAZIONE, COURTS
from judgments_dagster.documents.stamps import find_stamps, is_led_up_to
from judgments_dagster.text.folding import fold

_COURT_WITHIN = 900  # characters; later mentions are of other courts
_PORTAL_NAME = re.compile(
    r"(?<![a-z0-9])(?P<court>[uvz]\d\d)[_ -]+(?P<number>\d{1,6})[_ -]+(?P<year>(?:19|20)\d\d)(?!\d)", re.IGNORECASE
)
_COVER_WITHIN = 4000
# A title, or the old cover: "SENTENZA N° 10/02/10" is number, section and year.
_NUMBER_LINE = pattern(
    rf"(?m)^[^\n\w]*+(?P<word>sentenza)\s*+{NUMBER_SIGN}(?P<number>\d{{1,6}})\s?/\s?(?:\d\d?\s?/\s?)?"
    rf"(?P<year>\d{{4}}|\d\d)(?![\d/])(?:\s+(?P<filed>depositat[oa]\s+il\s+\S+)| del \S+)?(?P<rest>.*)"
)
_REGISTER_LINE = pattern(r"reg\.?\s?gen[^\n]{0,30}\s*\Z")  # above the number, on the old cover
_CASE_BEGINS = pattern(r"avverso|impugn|propost[oa]|svolgimento|\bfatt[oi]\b|\bmotivi\b|\bdiritto\b")
_FILED_LINE = pattern(rf"(?m)^[^\n\w]*+(?P<word>depositata)\s+in\s+segreteria\s+(?:il\s+)?{DATE}")
_DATE = pattern(DATE)


class Identity(NamedTuple):
    court: str | None  # a key of COURTS
    number: int | None
    year: int | None
    filed_on: date | None

    @property
    def name(self) -> str | None:
        if not (self.court and self.number and self.year):
            return None
        court = self.court if self.court == CASSAZIONE.code else f"Sentenza_{self.court}"
        return f"{court}_{self.number}_{self.year}"

    @property
    def degree(self) -> int | None:
        return COURTS[self.court].degree if self.court else None


class _Numbering(NamedTuple):
    number: int | None = None
    year: int | None = None
    filed_on: date | None = None
    is_sure: bool = False  # a stamp or an old cover, which a mention does not look like


def read_identity(text: str, file_name: str) -> Identity:
    """From the cover, and from the file's name where the cover is silent or leaves a doubt."""
    cover = fold(text[:_COVER_WITHIN])
    found = [*_stamped(text), *_headed(text, cover)]
    own = max(found, key=lambda numbering: numbering.is_sure, default=_Numbering())
    court = _first_court(cover[:_COURT_WITHIN])
    code = _portal_code(court) if court else None
    is_other_court = court and not SOURCE_TYPES[court.type].family and court.type != "tax_court"
    if (named := _PORTAL_NAME.search(file_name)) and named["court"].upper() in COURTS and not is_other_court:
        code = code or named["court"].upper()
        by_name = _Numbering(int(named["number"]), int(named["year"]))
        if not (own.is_sure and own.number and own.year):
            own = next((numbering for numbering in found if numbering[:2] == by_name[:2]), by_name)
    filed_on = own.filed_on or _old_filing_date(text, cover)
    return Identity(code, own.number, own.year or (filed_on.year if filed_on else None), filed_on)


def name_of(identity: Identity, text: str) -> str:
    """The portal's name, or one made from the words of a decision that cannot be placed."""
    return identity.name or f"Decisione_{wording_digest(text)[:12]}"


def cited_name(source: Source) -> str | None:
    """The name that a cited decision has here, if it is a tax court's or the Cassazione's."""
    court = CASSAZIONE.code if source.type == "cass" else _portal_code(Court(source.type, source.body))
    return Identity(court, int(source.number or 0), source.year, None).name


def _stamped(text: str) -> Iterator[_Numbering]:
    for stamp in find_stamps(text):
        number, year, filed = stamp.says
        yield _Numbering(int(number), full_year(year), _day(_DATE.search(filed)), stamp.is_sure)


def _headed(text: str, cover: str) -> Iterator[_Numbering]:
    """A number on a line of its own, before the case is told. Only the first line may go on, as a title does."""
    for line in _NUMBER_LINE.finditer(cover):
        start = line.start("word")
        if text[start].islower() or is_led_up_to(text, start):
            continue
        is_old_cover = bool(_REGISTER_LINE.search(cover, 0, start))
        stands_alone = not line["rest"].strip(" \t.") or not cover[:start].strip()
        if is_old_cover or (stands_alone and not _CASE_BEGINS.search(cover, 0, start)):
            filed_on = _day(_DATE.search(line["filed"] or ""))
            yield _Numbering(int(line["number"]), full_year(line["year"]), filed_on, is_old_cover)


def _old_filing_date(text: str, cover: str) -> date | None:
    # Without its capital, it goes on with a sentence about the decision under review.
    return _day(next((line for line in _FILED_LINE.finditer(cover) if text[line.start("word")].isupper()), None))


def _day(written: re.Match[str] | None) -> date | None:
    return date.fromisoformat(day) if written and (day := read_date(written)[1]) else None


def _first_court(cover: str) -> Court | None:
    """The deciding court heads the cover. One in the middle of a sentence is being cited."""
    for phrase in parse_phrases(cover):
        if isinstance(phrase, Decisions) and phrase.court:
            line = cover[cover.rfind("\n", 0, phrase.start) + 1 : phrase.start]
            heads_line = len(line.split()) <= 2 or "popolo italiano" in line
            # "CTR Lazio, sentenza n. 12/2020" is a title on the first line, and a citation further down.
            if heads_line and (not phrase.citations or phrase.start < 60):
                return phrase.court
    return None


def _portal_code(court: Court) -> str | None:
    return PLACES[court.body].portal_code or None if SOURCE_TYPES[court.type].family and court.body else None
