"""Reads which judgment a text is: court, number, year and date."""

import re
from contextlib import suppress
from datetime import date, datetime
from typing import NamedTuple

from judgments_dagster.citations import Source
from judgments_dagster.citations.case_law import Court, Decisions
from judgments_dagster.citations.numbering import DATE, NUMBER_SIGN, full_year, pattern, read_date
from judgments_dagster.citations.parse import parse_phrases
from judgments_dagster.citations.tables import PLACES, SOURCE_TYPES
from judgments_dagster.documents.cleaning import STAMP
from judgments_dagster.documents.copies import is_same_text as is_same_text
from judgments_dagster.documents.copies import wording_digest as wording_digest
from judgments_dagster.documents.courts import COURTS
from judgments_dagster.text.folding import fold

_COURT_WITHIN = 900  # characters; later mentions are of other courts
_PORTAL_NAME = re.compile(
    r"(?<![a-z0-9])(?P<court>[uvz]\d\d)[_ -]+(?P<number>\d{1,6})[_ -]+(?P<year>(?:19|20)\d\d)(?!\d)", re.IGNORECASE
)
# The old cover: "SENTENZA N° 10/02/10" is number, section and year.
_OLD_NUMBER = pattern(
    rf"(?:^|\n)[^\n\w]*sentenza\s*+{NUMBER_SIGN}(?P<number>\d{{1,6}})\s?/\s?(?:\d\d?\s?/\s?)?(?P<year>\d{{4}}|\d\d)(?![\d/])"
)
_OLD_FILED = pattern(rf"depositata\s+in\s+segreteria\s+(?:il\s+)?{DATE}")


class Identity(NamedTuple):
    court: str | None  # the portal's code
    number: int | None
    year: int | None
    filed_on: date | None

    @property
    def portal_name(self) -> str | None:
        return f"Sentenza_{self.court}_{self.number}_{self.year}" if self.court and self.number and self.year else None


def read_identity(text: str, file_name: str) -> Identity:
    """From the cover, and from the file's name where the cover is silent."""
    cover = fold(text[:4000])
    number = year = filed_on = None
    if stamp := STAMP.search(text):
        number, year = int(stamp["number"][:9]), full_year(stamp["year"])
        with suppress(ValueError):
            filed_on = datetime.strptime(stamp["filed"], "%d/%m/%Y").date()
    elif old := _OLD_NUMBER.search(cover, 0, 1500):
        number, year = int(old["number"]), full_year(old["year"])
    if not filed_on and (filed := _OLD_FILED.search(cover)) and (day := read_date(filed)[1]):
        filed_on = date.fromisoformat(day)
    court = _first_court(cover[:_COURT_WITHIN])
    code = _portal_code(court) if court else None
    is_other_court = court and not SOURCE_TYPES[court.type].family and court.type != "tax_court"
    if (named := _PORTAL_NAME.search(file_name)) and named["court"].upper() in COURTS and not is_other_court:
        code = code or named["court"].upper()
        number, year = (number, year) if number and year else (int(named["number"]), int(named["year"]))
    return Identity(code, number, year or (filed_on.year if filed_on else None), filed_on)


def name_of(identity: Identity, text: str) -> str:
    """The portal's name, or one made from the words of a decision that cannot be placed."""
    return identity.portal_name or f"Decisione_{wording_digest(text)[:12]}"


def cited_name(source: Source) -> str | None:
    """The portal's name of a cited decision, if it is a tax court's."""
    return Identity(
        _portal_code(Court(source.type, source.body)), int(source.number or 0), source.year, None
    ).portal_name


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
