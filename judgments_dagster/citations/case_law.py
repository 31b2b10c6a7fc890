"""Parses a phrase that cites decisions: "Cass., sez. V, 4 marzo 2021, n. 6114; nn. 702 e 703 del 2013"."""

import re
from dataclasses import dataclass, field

from judgments_dagster.citations.citation import Citation
from judgments_dagster.citations.model import Source
from judgments_dagster.citations.numbering import (
    DATE,
    MONTHS,
    NUMBER_SIGN,
    YEAR,
    full_year,
    pattern,
    plain_number,
    read_date,
)
from judgments_dagster.citations.provisions import MAX_MEMBERS, parse_provisions
from judgments_dagster.citations.tables import COURT_NAMES, PLACE_NAMES, PLACES, SOURCE_TYPES, SourceType

DECISION_WORDS = (
    "sentenza|sentenze|sent|sentt|sen|ordinanza|ordinanze|ord|ordd|pronuncia|pronunce|pronunzia|decisione|dec"
    "|decisioni|arresto|arresti"
)
_FILLERS = (
    r"ed?|con|l[ae]?|nell[ae]|nella|in|data|giorno|il|anno|di|per|anche|ancora|nonch[eéè]'?|cfr|vd?|vedi|vedasi|conf|conforme|conformi"
    r"|ex|multis|plurimis|[tf]ra|altre|tante|molte|tutte|da|ultimo|recente|recenti|recentissima|nota|citat[ae]|cit|sua|propria"
    r"|gi[aà]|più|senso|successiva|successivamente|analogamente|cos[iì]|interl(?:oc(?:utoria)?)?|questa|grande|a|corte|suprema|staccata|distaccata|sede"
    r"|oltre|massime|precedenti|precedenza|inoltre|altres[iì]|pure|poi|nello|stesso|conformemente|similmente|id|idem|gemelle|coev[ae]"
    r"|(?<=con )cui|(?<=con la )quale"
)
_SECTION_NAME = (
    r"(?:\d\d?(?![\d/]|[.-]\d\d?[.-]\d|\s+(?:gen|feb|mar|apr|mag|giu|lug|ago|set|ott|nov|dic))[°^ª]?|[ivxl]{1,7}[°^ª]?(?![a-z])"
    r"|(?:prima|seconda|terza|quarta|quinta|sesta|settima|tributaria|trib|lavoro|lav|t|giur|giurisdizionale)(?![a-z]))"
)
_ELEMENT = pattern(
    r"(?P<gap>[\s,;:.()'\"“”«»-]*+)(?:"
    rf"(?P<hearing>ud(?:ienza)?\.?\s*+(?:del\s*+)?[\d./-]{{6,10}}|rv\.?\s*+\d{{5,7}}(?:\s?-\s?\d\d)?|all\.\s?\d+)"
    rf"|(?P<date>{DATE})"
    rf"|(?P<month_only>(?:{'|'.join(MONTHS)})\s++(?P<month_year>{YEAR}))"
    rf"|(?P<eu_case>(?:caus[ae](?:\s+riunite)?\s*+(?:{NUMBER_SIGN})?(?:(?P<letter>[ct])\s?-?\s*+)?|(?P<bare_letter>[ct])\s?-?\s?)"
    r"(?P<case>\d{1,4})(?:(?:\s*+(?:,|e\s)\s*+(?:c-)?\d{1,4}){1,9})?\s?/\s*+(?P<case_year>\d{4}|\d\d)(?!\d))"
    rf"|(?P<number>(?P<sign>{NUMBER_SIGN})?(?P<digits>\d\d?\.\d\d\d(?!\d|[.,]\d)|\d{{1,6}}+(?!\d))"
    # The year may follow the section: "556/03/2018", "159-2-2024", "832.5.2016".
    r"(?:(?:\s*+/\s*+(?:(?:\d\d?|[ivx]{1,6})\s?/\s*+(?=\d\d))?|(?:-|(?P<dash>[.-])\d\d?(?P=dash))(?=(?:\d\d|\d{4})(?![\d/])))"
    r"(?P<year>'?\d{1,7}+))?)"
    rf"|(?P<section>(?:sez(?:ione)?|collegio)(?![a-z])[\s.]*+(?:n\.\s*+(?=\d\d?\b(?!\s?/|\s+del\b)))?{_SECTION_NAME}(?:\s*+[-/]\s*+{_SECTION_NAME})?"
    rf"|{_SECTION_NAME}\s++sez(?:ione)?(?![a-z])|[ivx]{{1,4}}\s*+-\s*+[1-5tl]\b)"
    r"|(?P<word>"
    r"(?P<criminal>pen(?:al[ei])?)|(?P<civil>civ(?:il[ei])?|trib(?:utaria)?(?![\s.]*+(?:di\s|ue\b))|lav(?:oro)?)"
    rf"|(?P<decision>{DECISION_WORDS})"
    r"|(?P<of>dell[ao]|dall[ae]|delle|del|dell|dal|dall|emessa|resa|pronunciata|pronunziata)"
    r"|(?P<filed>dep(?:ositat[ae])?|pubbl(?:icat[ae])?)"
    rf"|(?P<filler>{_FILLERS}|sez(?:ione)?|n|[ivx]{{1,4}})"
    r")(?![a-zà-ù])"
    r"|(?=[a-z]))"
)
_PLACE_LEAD_IN = pattern(
    r"[\s,.(-]*+(?:(?:di|del(?:l[ae]?)?|per(?:\s+(?:il|l[ae]?))?)(?![a-z])[\s']*+)?(?:regione\s++)?"
)
_SEATED_AT = pattern(rf"[\s,.(-]*+sez(?:ione)?[\s.]*+{_SECTION_NAME}")
_NUMBER_NEXT = pattern(rf"[\s,]*+(?:(?:sent|ord)[a-z]*+[\s.]*+)?{NUMBER_SIGN}\d++(?!\s?/|\s+del\b)")
_DATED = pattern(r"\s*+(?:(?:,|ed?\s)\s*+(?:n\.\s*+)?\d{1,6}\s*+){0,20}(?:del(?:l')?\s*+\d|/\s*+\d)")
_DOCKET = pattern(
    r"[\s,]*+(?:del\s++)?(?:r\.?\s?g\.?(?:[ra]\b)?(?![a-z])(?![\s.]*+(?:[ra]\.\s*+)?[n\d])|ruolo\s+generale)"
)
_REPORTED = pattern(r"[^;)]{0,45}?\brv\.?\s*+\d")
_POINTS = pattern(r"(?:,[^,;()]{1,30}){0,5}?,\s*+(?=punt[oi]\s)")
_MISTYPED_DATE = pattern(r"(?:[0-2]?\d|3[01])/\d\d?/\d+")
_ABOUT_A_CASE = pattern(
    r"caus[ae]|sent|cort[ei]|giust|cg[uc]?e|punt[oi]|pronunc|ordinanz|cfr|giurispr|union|comunitar|\A\W*[ct]\W?\d"
)
_DECIMALS = pattern(r"[.,]\d")
_PLATE = pattern(r"[a-z]{2}(?=[\s,)]*+(?:n\b|sez|sent))")
_YEAR = pattern(YEAR)
_NAMES_A_COURT = frozenset(("corte", "suprema", "sez", "trib"))


@dataclass(slots=True)
class Court:
    type: str
    body: str | None = None
    criminal: bool = False


@dataclass(slots=True)
class Decisions:
    """What one phrase says: a court, its decisions, or both."""

    start: int
    end: int
    court: Court | None = None
    citations: list[Citation] = field(default_factory=list)
    opens_with_section: bool = False

    def assign(self, court: Court, *, from_context: bool = False) -> None:
        for citation in self.citations:
            source = citation.source
            if source.type == "decision":
                series = "PEN" if court.criminal and court.type == "cass" else None
                citation.source = Source(court.type, source.number, source.year, source.date, court.body, series=series)
                citation.from_context = from_context


def parse_decisions(text: str, position: int) -> Decisions:
    return _DecisionReader(text, position).read()


class _DecisionReader:
    def __init__(self, text: str, start: int) -> None:
        self.text, self.position = text, start
        self.phrase = Decisions(start, start)
        self.undated: list[Citation] = []  # waiting for the "del 2016" that ends their list
        self.leading_date: tuple[int | None, str | None] | None = None
        self.leading_date_used = False
        self.member_start: int | None = start
        self.previous = ""  # the last element that was no filler

    def read(self) -> Decisions:
        text, phrase, fillers = self.text, self.phrase, 0
        while fillers < 8 and len(phrase.citations) < MAX_MEMBERS and (element := _ELEMENT.match(text, self.position)):
            kind, at = element.lastgroup, element.end("gap")
            if ";" in element["gap"]:
                self._close_member()
            if kind in ("gap", "section") or element["word"] in _NAMES_A_COURT:
                court = COURT_NAMES.match(text, at)
                if court and not (element["civil"] and phrase.court):
                    if not self._read_court(*court):
                        break
                    fillers = 0
                    continue
                if kind == "gap":
                    # "CTR Puglia, sez. staccata di Lecce"
                    if phrase.citations or not (phrase.court and (town := PLACE_NAMES.match(text, at))):
                        break
                    self.position, fillers = town[1], fillers + 1
                    continue
            self.position = element.end()
            if kind == "word":
                fillers += 1
                self._read_word(element)
                continue
            fillers = 0
            if kind == "number" and not self._read_number(element, at):
                break
            if kind == "date":
                self._read_date(*read_date(element), at)
            elif kind == "month_only":
                self._read_date(int(element["month_year"]), None, at)
            elif kind == "eu_case":
                self._read_eu_case(element, at)
            elif kind == "section":
                phrase.opens_with_section |= at == phrase.start
            self.previous = kind or ""
        return self._finish()

    def _finish(self) -> Decisions:
        phrase = self.phrase
        if phrase.citations:
            phrase.end = max(phrase.end, *(citation.end for citation in phrase.citations))
            # Only the Cassazione's decisions have a number in the Massimario, "Rv. 246838".
            if not phrase.court and phrase.opens_with_section and _REPORTED.match(self.text, phrase.citations[0].end):
                phrase.court = Court("cass")
            if phrase.court:
                phrase.assign(phrase.court)
        return phrase

    def _close_member(self) -> None:
        self.undated, self.leading_date, self.previous = [], None, "separator"

    def _read_word(self, element: re.Match[str]) -> None:
        if element["decision"]:
            self.previous = "decision"
        elif element["of"]:
            self.previous = "filed" if self.previous == "filed" else "of"
        elif element["filed"]:
            self.previous = "filed"
        elif element["word"] in ("la", "le", "l") and self.phrase.citations and self.previous != "separator":
            self.previous = "subject"  # "con sentenza n. 12/2020 la CTP di Bari"
        elif (element["criminal"] or element["civil"]) and (court := self.phrase.court):
            self.phrase.assign(court)
            court.criminal = bool(element["criminal"])

    def _read_court(self, type_: SourceType, end: int) -> bool:
        phrase = self.phrase
        court, end = _seat(self.text, type_, end)
        if phrase.citations and (phrase.court or self.previous not in ("of", "subject")):
            return False
        if phrase.court and phrase.court.type == court.type:
            court.criminal = phrase.court.criminal
        elif phrase.court:
            return False
        if phrase.citations:
            phrase.citations[-1].end = end
        phrase.court, phrase.end, self.position, self.previous = court, end, end, "court"
        return True

    def _read_number(self, element: re.Match[str], at: int) -> bool:
        digits, end = element["digits"], element.end()
        if not element["sign"] and not element["year"]:
            is_year = _YEAR.fullmatch(digits)
            if self.previous in ("of", "filed") and (is_year or (len(digits) == 2 and self.undated)):
                self._read_date(full_year(digits), None, at)
                return True
            if is_year and _NUMBER_NEXT.match(self.text, end):
                self.leading_date, self.leading_date_used = (int(digits), None), False
                return True
            if _DECIMALS.match(self.text, end):
                return False
            listed = self.previous == "number" and (self.undated or (self.leading_date and len(digits) > 2))
            if not (
                listed or _DATED.match(self.text, end) or (self.previous in ("date", "decision") and len(digits) > 2)
            ):
                return False
        if _DOCKET.match(self.text, end):
            return False
        if not element["sign"] and _MISTYPED_DATE.fullmatch(element["number"]) and self.previous != "decision":
            self._read_date(full_year(element["year"]), None, at)
            return True
        year, date = (full_year(element["year"]), None) if element["year"] else (None, None)
        leading = self.leading_date
        if leading and (not element["year"] or (year == leading[0] and not self.leading_date_used)):
            year, date = leading
        start = at if self.member_start is None else self.member_start
        citation = Citation(Source("decision", plain_number(digits), year, date), (), start, end, self.phrase.start)
        if element["year"]:
            # "nn. 702 e 703/2013"
            self._date_members([member for member in self.undated if not member.source.year], year, None, end)
            self.undated, self.leading_date = [], None
        elif not leading or self.leading_date_used:
            self.undated.append(citation)
        self.phrase.citations.append(citation)
        self.leading_date_used, self.member_start = True, None
        return True

    def _read_date(self, year: int | None, date: str | None, at: int) -> None:
        citations, end = self.phrase.citations, self.position
        opens_next = self.previous != "filed" and _NUMBER_NEXT.match(self.text, end)
        if self.undated and not (opens_next and self.undated[0].source.year):
            self._date_members(self.undated, year, date, end)
            self.undated, self.leading_date = [], None
        elif citations and self.member_start is None and self.previous in ("of", "filed") and not opens_next:
            last = citations[-1].source
            # A decision is numbered in the year when it is filed.
            if last.year == year or (self.previous == "filed" and last.date and last.year == (year or 0) - 1):
                self._date_members(citations[-1:], year, date, end)
        else:
            self.undated, self.leading_date, self.leading_date_used = [], (year, date), False
            self.member_start = at if self.member_start is None else self.member_start

    def _date_members(self, members: list[Citation], year: int | None, date: str | None, end: int) -> None:
        for member in members:
            member.source, member.end = member.source._replace(year=year, date=date), end

    def _read_eu_case(self, element: re.Match[str], at: int) -> None:
        letter = element["letter"] or element["bare_letter"]
        court = self.phrase.court
        year = full_year(element["case_year"])
        is_european = court and SOURCE_TYPES[court.type].scheme == "eu_case"
        # Before 1989 cases had no letter; a later "causa 120/2019" is a docket number.
        if not year or not (letter or is_european or year < 1990):
            return
        if element["bare_letter"] and not (
            is_european or _ABOUT_A_CASE.search(self.text, max(0, at - 200), element.end() + 40)
        ):
            return  # "lotto C-12/04"
        if (
            self.previous == "eu_case"
            and "riunite" in self.text[self.phrase.citations[-1].start : at]
            and not element["eu_case"].startswith("caus")
        ):
            self.phrase.citations[-1].end = element.end()  # joined cases are one judgment, known by the first number
            return
        general = letter == "t" or (not letter and court and court.type == "tribunale_ue")
        source = Source("tribunale_ue" if general else "cgue", plain_number(element["case"]), year)
        start = at if self.member_start is None else self.member_start
        lead = _POINTS.match(self.text, element.end())
        points = parse_provisions(self.text, lead.end()) if lead else []
        self.position = points[-1].end if points else element.end()
        for provision in [point.provision for point in points] or [()]:
            self.phrase.citations.append(Citation(source, provision, start, self.position, self.phrase.start))
        self.leading_date = self.member_start = None


def _seat(text: str, type_: SourceType, end: int) -> tuple[Court, int]:
    """The court with the place that follows its name, where its kind has more than one."""
    if "{body}" not in type_.stem and type_.key != "tax_court":
        return Court(type_.key), end
    section = _SEATED_AT.match(text, end)
    lead_in = _PLACE_LEAD_IN.match(text, section.end() if section else end)
    assert lead_in
    found = PLACE_NAMES.match(text, lead_in.end())
    if not found and (plate := _PLATE.match(text, lead_in.end())) and plate[0].upper() in PLACES:
        found = PLACES[plate[0].upper()], plate.end()
    if not found:
        return Court(type_.key), end
    place, end = found
    key = ("cgt2" if place.is_region else "cgt1") if type_.key == "tax_court" else type_.key
    regional = SOURCE_TYPES[key].family == "second_degree" or key == "tar"
    return Court(key, place.region if regional else None if place.is_region else place.code), end
