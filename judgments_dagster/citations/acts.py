"""Parses the name of one act or circular: "del citato d.lgs. 31 dicembre 1992, n. 546"."""

import re
from dataclasses import dataclass
from typing import Literal

from judgments_dagster.citations.consolidated import SHARED_NAMES, meanings, undated
from judgments_dagster.citations.model import Source
from judgments_dagster.citations.numbering import DATE, NUMBER_SIGN, YEAR, full_year, pattern, plain_number, read_date
from judgments_dagster.citations.tables import (
    ACT_NAMES,
    BUDGET_LAWS,
    ISSUER_NAMES,
    ISSUERS,
    PLACE_NAMES,
    PLACES,
    SOURCE_TYPES,
    TREATY_PARTNERS,
    NamedAct,
    SourceType,
)

_SAID = (
    r"(?:(?:sopra|su|pre|gi[aà]'?|appena|dianzi|più\s+volte)\s*+)?"
    r"(?:citat|richiamat|menzionat|indicat|ricordat|dett|ddett|medesim|stess)[oaie]|cit\.?|tale|quest[oa]"
)
_LEAD_IN = pattern(
    r"[\s,)(-]*+(?:(?:di\s+cui\s+a(?:lla|ll|l)|d[ea](?:ll[aoe]|ll|l|i)|di|a(?:lla|ll|l))(?![a-z])[\s']*+)?"
    rf"(?:(?:(?P<said>{_SAID})|(?P<new>nuov[oa])|(?P<old>previgente|vecchi[oa]|abrogat[oa])|vigente|apposit[oa]|relativ[oa]|c\.?\s?d\.|cosiddett[oa]|vi(?=\s+dir))[\s\"“]++){{0,2}}"
)
_SAID_AFTER = pattern(rf"[\s,]*+(?:{_SAID}|in\s+(?:esame|parola|questione|commento))(?![a-z])")
_TARIFF = pattern(
    r"(?:(?P<tariff>tariffa)|tabella)(?:[\s,(]++(?:parte\s++\w{1,7}|(?:prima|seconda)\s+parte|(?:all(?:egato|\.)\s*+)?[ab]\b|i+\b)[°^)]?){0,3}"
    r"[\s,]*+(?:(?:allegat[ao]|annessa|all\.)\s++)?"
)
_BUDGET_LAW = pattern(
    rf"(?:(?:legge|l\.)\s*+(?:finanziaria|(?:di\s++)?(?:stabilit[aà]'?|bilancio))|finanziaria)"
    rf"\s*+(?:(?:per\s+(?:il|l'anno)|del)\s++)?(?P<year>{YEAR})?"
)
_TAX_TREATY = pattern(
    r"(?:convenzione|trattato)(?:\s++(?:contro|per\s+evitare|sull[ae])\s++(?:l[ae]\s++)?doppi[ae]\s+imposizion[ei])?"
    r"\s++(?:[tf]ra\s++(?:l')?)?italia\s*+(?:[-/]|ed?\s++(?:(?:la|il|i|gli)\s++|l')?)"
)
_EU_MARK = r"c\.?e\.?e\b\.?|c\.?e\b\.?|u\.?e\b\.?|euratom|europe[oa]|comunitari[oa]"
_DETAIL = pattern(
    r"[\s,.(]*+(?:(?:dell'anno|del\s+giorno|della|dell|del|di|in\s+data|(?:emanat|pubblicat|res)[oa]\s+il)(?![a-z])[\s']*+)?(?:"
    rf"(?P<date>{DATE})"
    rf"|(?P<sign>{NUMBER_SIGN})?(?P<number>\d{{1,8}}+)(?:\s?/\s?(?P<series>df|[a-z])(?![a-z]))?"
    r"(?:(?:\s*+[/\\]\s*+|-)(?P<second>'?\d{1,5}+)(?!\d|[./]\d+[./]\d))?(?:\s?/\s?(?P<last_series>df|[edt])(?![a-z]))?"
    rf"(?:\s?/\s?(?P<last_mark>{_EU_MARK}))?"
    rf"|'(?P<short_year>\d\d)(?!\d)"
    rf"|(?P<mark>{_EU_MARK})\)?"
    r"|(?P<filler>consiglio|commissione|parlamento\s+europeo(?:\s+e)?|regione|prot)\b"
    r"|(?P<word>)(?=[a-z]))"
)
# Words between a type and its number: "direttiva madre-figlia 2011/96/UE", "provvedimento dell'Agenzia prot. n. 7".
_TITLE = {
    "celex": pattern(rf"(?:[a-z]++[\s\"”-]++){{1,3}}?(?=(?:{NUMBER_SIGN})?\d++/\d++/(?:{_EU_MARK}))"),
    "administrative_practice": pattern(r"agenzia\b"),
}
_NAME_TO_NUMBER = pattern(
    r"[\s,-]*+(?P<bracket>\()?(?P<enacted>(?:approvat|emanat|adottat)[oa]\s+con(?:\s+il)?|di\s+cui\s+al(?:la)?)?"
)
GLOSS = pattern(r"[\s.]{0,4}\(\s?(?:c\.?d\.\s?)?[\"“]?")
_OWN_DATE = pattern(rf"[\s,]*+del\s*+{DATE}")
_MISREAD_LAW = pattern(
    rf"(?P<decree>d\.\s?)?[i1|]\.(?=\s*+(?:(?:n\.\s*+)?\d{{1,4}}\s?(?:/|del\s)\s?\d\d|{DATE}[\s,]*+n))"
)
_NUMBER_AND_YEAR = pattern(rf"\d{{3}}/(?:{YEAR}|\d\d)(?![\d/])")  # "art. 58, 546/92"
_EC_TREATY = pattern(r"ce(?=\s*+(?:[,.;:)]|$|ed?\s))")
_NOT_AN_ACT_NUMBER = pattern(r"\s*+(?:%|[.,]\d|ann[io]\b|mesi\b|giorni\b|euro\b)")
_SERIES_ISSUERS = {issuer.series: key for key, issuer in ISSUERS.items() if issuer.series}


@dataclass(slots=True)
class Act:
    source: Source
    start: int
    end: int
    family: str
    said_before: bool = False  # "il citato decreto"
    stands_alone: bool = True  # whether it is a citation with no article before it
    by_initials: bool = False
    shared_name: bool = False  # whether the text calls it "TUIR", or another name that two acts have
    age: Literal["old", "new"] | None = None  # "il previgente TUIR", "il nuovo TUIR"


def parse_act(text: str, position: int, *, after_provision: bool = False) -> Act | None:
    lead_in = _LEAD_IN.match(text, position)
    assert lead_in
    start = lead_in.end()
    act = _by_name(text, start) or _by_description(text, start, after_provision)
    if act:
        act.said_before = bool(lead_in["said"] or (not act.source.year and _SAID_AFTER.match(text, act.end)))
        act.age = "new" if lead_in["new"] else "old" if lead_in["old"] else None
    return act


def parse_numbering(text: str, type_: SourceType, start: int, position: int) -> Act:
    """The number, year, date and issuer that follow an act's type, in any order."""
    number = year = date = body = series = None
    end, marks = position, ""
    for _ in range(8):
        if (number and year) or not (detail := _DETAIL.match(text, position)):
            break
        position = detail.end()
        if detail["date"]:
            if date:
                break
            year, date = read_date(detail)
        elif detail["short_year"]:
            year = full_year(detail["short_year"])
        elif written := detail["number"]:
            marks += detail["last_mark"] or ""
            as_year = full_year(written) if len(written) == 4 or (number and "del" in detail[0]) else None
            if as_year and not (detail["second"] or detail["sign"] or year):
                year = as_year
            elif number or (not detail["sign"] and not detail["second"] and _is_other_number(text, detail)):
                break
            else:
                number, own_year = _number_and_year(type_, written, detail["second"], marks)
                year = own_year or year
                series = detail["series"] or detail["last_series"]
        elif detail["word"] is None:
            marks += detail["mark"] or ""
            continue
        elif found := _issuing_body(text, position, type_):
            body, position = found
            if not number and not date:
                continue
        elif not number and (title := _TITLE.get(type_.scheme or type_.kind)) and (own := title.match(text, position)):
            position = own.end()
            continue
        else:
            break
        end = position
    if number and year and not date and (own := _OWN_DATE.match(text, end)) and read_date(own)[0] == year:
        date, end = read_date(own)[1], own.end()
    if (number or date) and not body and (following := _DETAIL.match(text, end)) and following["word"] is not None:
        body, end = _issuing_body(text, following.end(), type_) or (None, end)
    if type_.key == "rd" and year and year > 1946:
        year, date = year - 100, None
    if type_.kind == "administrative_practice":
        series = series and series.upper()
        body = body or _SERIES_ISSUERS.get(series or "")
    else:
        series, body = None, body if type_.key == "legge_regionale" else None
    if type_.key == "regolamento" and not marks and int(number or 0) < 100:
        type_ = SOURCE_TYPES["regolamento_comunale"] if number else type_
    # "l. 5" and "risposta 3" are too common to be citations; "d.P.R. n. 600" is one.
    stands_alone = bool(
        (number and year) or (date and type_.key in _KNOWN_BY_DATE) or (number and type_.key in _KNOWN_BY_NUMBER)
    )
    return Act(
        Source(type_.key, number, year, date, body, series=series), start, end, type_.family, stands_alone=stands_alone
    )


_KNOWN_BY_DATE = {"dm", "dpcm", "dpr", "decreto_direttoriale", "provvedimento", "circolare", "risoluzione"}
_KNOWN_BY_DATE |= {"delibera_consiglio", "delibera_giunta"}
_KNOWN_BY_NUMBER = {"dpr", "dlgs", "circolare", "delibera_consiglio", "delibera_giunta"}


def _is_other_number(text: str, detail: re.Match[str]) -> bool:
    """An amount, or the number of the next paragraph: "la citata direttiva. 6. Questa Corte"."""
    return bool(
        _NOT_AN_ACT_NUMBER.match(text, detail.end()) or (detail[0][0] == "." and text.startswith(".", detail.end()))
    )


def _by_name(text: str, start: int) -> Act | None:
    if text[start : start + 1] in "lf" and (budget := _BUDGET_LAW.match(text, start)):
        numbered = parse_numbering(text, SOURCE_TYPES["legge"], start, budget.end())
        if numbered.source.number and numbered.source.year:
            return numbered
        source = BUDGET_LAWS.get(int(budget["year"] or 0))
        return Act(source, start, budget.end(), "law") if source else None
    if not (found := ACT_NAMES.match(text, start)):
        return None
    meaning, end = found
    if not isinstance(meaning, NamedAct):
        return parse_numbering(text, meaning, start, end)
    if meaning.family in ("law", "decree") and not meaning.source.annex:
        # Nicknames get reused, so a number that follows one decides.
        numbered = parse_numbering(text, SOURCE_TYPES[meaning.source.type], start, end)
        if numbered.source.number and numbered.source.year:
            return numbered
    written = text[start:end]
    if text.startswith(".", end) and ("." in written or written == "cost"):
        end += 1
    # Two or three bare letters cite an act only after an article: "c.c." is also a bank account.
    letters = len(written.replace(".", "").replace(" ", ""))
    stands_alone = meaning.alone and (letters > 3 or meaning.family == "consolidated")
    act = Act(meaning.source, start, end, meaning.family, stands_alone=stands_alone, by_initials=letters <= 5)
    act.shared_name = meaning.source.type in SHARED_NAMES
    return _with_its_number(text, act) if meaning.family == "consolidated" else act


def _with_its_number(text: str, named: Act) -> Act:
    """A number beats a name: "T.U. IVA di cui al d.lgs. 10/2026", "TUIR (d.lgs. 117/2026)"."""
    joint = _NAME_TO_NUMBER.match(text, named.end)
    assert joint
    found = ACT_NAMES.match(text, joint.end())
    if found and not isinstance(found[0], NamedAct):
        numbered = parse_numbering(text, found[0], named.start, found[1])
    else:
        numbered = parse_numbering(text, SOURCE_TYPES["act"], named.start, named.end)
    source, own = numbered.source, meanings(named.source) or (named.source,)
    if source.type == "act":  # "TUIR n. 917/1986", "TUIR del 1986"
        same = [act for act in own if source.year in (None, act.year) and source.number in (None, act.number)]
        if len(same) != 1 or not (source.number or source.year):
            return named
        source = same[0]
    is_bracketed = joint["bracket"] and text.startswith(")", numbered.end)
    if not (source.number and source.year and (joint["enacted"] or is_bracketed or undated(source) in own)):
        return named
    return Act(source, named.start, numbered.end + bool(is_bracketed), named.family, shared_name=named.shared_name)


def _by_description(text: str, start: int, after_provision: bool) -> Act | None:
    if (treaty := _TAX_TREATY.match(text, start)) and (partner := TREATY_PARTNERS.match(text, treaty.end())):
        return Act(partner[0], start, partner[1], "treaty")
    if not after_provision:
        return None
    if _NUMBER_AND_YEAR.match(text, start):
        return parse_numbering(text, SOURCE_TYPES["act"], start, start)
    if misread := _MISREAD_LAW.match(text, start):
        return parse_numbering(text, SOURCE_TYPES["dl" if misread["decree"] else "legge"], start, misread.end())
    if ec_treaty := _EC_TREATY.match(text, start):
        return Act(Source("tce"), start, ec_treaty.end(), "treaty")
    if schedule := _TARIFF.match(text, start):
        act = parse_act(text, schedule.end()) or Act(Source("act"), start, schedule.end(), "schedule")
        act.source = act.source._replace(annex="tariffa" if schedule["tariff"] else "tabella")
        return act
    for word, family in (("codice", "code"), ("statuto", "statute"), ("convenzione", "treaty"), ("trattato", "treaty")):
        if text.startswith(word, start):
            return Act(Source("act"), start, start + len(word), family, stands_alone=False)
    return None


def _issuing_body(text: str, position: int, type_: SourceType) -> tuple[str, int] | None:
    if type_.key == "legge_regionale":
        place = PLACE_NAMES.match(text, position)
        return (PLACES[place[0].code].region, place[1]) if place else None
    if type_.kind == "administrative_practice" or type_.key in ("dm", "decreto_direttoriale"):
        issuer = ISSUER_NAMES.match(text, position)
        return (issuer[0].key, issuer[1]) if issuer else None
    return None


def _number_and_year(type_: SourceType, first: str, second: str | None, marks: str) -> tuple[str, int | None]:
    if second is None:
        # A lost slash, "5461992": no act has so long a number.
        if 5 <= len(first) <= 7 and type_.scheme == "nir" and type_.key != "dm" and (year := full_year(first[-4:])):
            return plain_number(first[:-4]), year
        return plain_number(first), None
    if type_.scheme == "celex" and _year_comes_first(type_, first, second, marks):
        first, second = second.lstrip("'"), first
    return plain_number(first), full_year(second)


def _year_comes_first(type_: SourceType, first: str, second: str, marks: str) -> bool:
    """Directives put the year first, and so do regulations since 2015; lawyers also swap them."""
    first_year, second_year = full_year(first), full_year(second)
    if not first_year or not second_year:
        return bool(first_year)
    if type_.key == "regolamento":
        return len(first) == 4 and first_year >= 2015 and "c" not in marks and (len(second) == 4 or "u" in marks)
    return len(second) == 3 or len(first) >= len(second)
