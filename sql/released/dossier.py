"""What release 0.1.0 showed a model of a judgment."""

import re
from itertools import pairwise
from typing import Any, NamedTuple

from . import WORDING
from .masking import mask
from .menu import Menu, menu_of

_BROUGHT_BY = re.compile(r"propost[oa]\s+da(?:l+[a']?)?\b:?\s*(?P<party>.{0,120})", re.IGNORECASE)
_IS_APPEAL = re.compile(r"sull\W\s?appello|secondo\s+grado|II\s+grado|tributaria\s+regionale", re.IGNORECASE)
_OFFICE = re.compile(
    r"\W*(?:ag(?:enzia|\.)\s*(?:dell?e?\W*)?(?:entrate|dogan|territorio|riscoss|fiscale)|comune\b|roma\s+capitale|regione\b|provincia\b|citt[aà]\W?\s+metropolitana"
    r"|direzione\s+(?:regionale|provinciale)|ufficio\b|ministero|equitalia|riscossione\b|camera\s+di\s+commercio|consorzio\s+(?:di\s+)?bonifica|a\.?d\.?e\.?r?\b)",
    re.IGNORECASE,
)
_HIDDEN_RESPONDENT = re.compile(r"contro\s+Resistente_")
_CONTESTED_ACT = re.compile(r"^- ?(?P<act>[A-Z][A-Z.' /-]{4,}?) n[.°] ?\S+(?P<taxes>[A-Z0-9 .,/'()-]*)$", re.MULTILINE)
_STAMP = re.compile(
    r"Sentenza\s+n\.?\s*(?P<number>\d+)\s*/\s*(?P<year>\d{4})\s+Depositat[oa]\s+il\s+(?P<filed>\d\d?/\d\d?/\d{4})",
    re.IGNORECASE,
)
_MOST_ACTS = 6
_OWN_TAGS = re.compile(r"<(?=\s*/?\s*(?:sentenza|fonti))", re.IGNORECASE)
_BREAKS = (re.compile(r"[.:;]\s*\n"), re.compile(r"[.;]\s"), re.compile(r"\s"))


class Judgment(NamedTuple):
    text: str
    sections: list[int]  # where the facts, the reasons and the ruling start
    citations: list[dict[str, Any]]


class Dossier(NamedTuple):
    text: str
    menu: Menu


def dossiers(judgment: Judgment, bounds: tuple[int, ...], *, masked: bool) -> list[Dossier]:
    facts, _, ruling = judgment.sections
    case = _case(judgment.text[:facts])
    text = mask(judgment.text) if masked else judgment.text
    result = []
    for number, (start, end) in enumerate(pairwise(bounds), 1):
        heading = case
        if len(bounds) > 2:
            about_part = WORDING["prompts"]["part"]
            heading += " " + about_part.format(number=number, parts=len(bounds) - 1, ruling=_tidy(text[ruling:])[:500])
        menu = menu_of([citation for citation in judgment.citations if start <= citation["start"] < end])
        listing = "\n".join(f"{place} {item['ref']}" for place, item in enumerate(menu, 1)) or "nessuna"
        body = _tidy(text[start:end])
        result.append(Dossier(f"{heading}\n<sentenza>\n{body}\n</sentenza>\n<fonti>\n{listing}\n</fonti>", menu))
    return result


def part_bounds(judgment: Judgment, limit: int) -> tuple[int, ...]:
    facts, reasons, _ = judgment.sections
    bounds = [facts]
    while len(judgment.text) - bounds[-1] > limit:
        earliest, latest = bounds[-1] + limit // 2, bounds[-1] + limit
        ends = [reasons] if earliest <= reasons <= latest else []
        for pattern in _BREAKS:
            ends = ends or [match.end() for match in pattern.finditer(judgment.text, earliest, latest)]
        bounds.append(ends[-1] if ends else latest)
    return (*bounds, len(judgment.text))


def _case(cover: str) -> str:
    is_appeal, brought = _IS_APPEAL.search(cover), _BROUGHT_BY.search(cover)
    hidden_respondent = _HIDDEN_RESPONDENT.search(cover) and "Ricorrente_" not in cover
    if is_appeal and not brought:
        roles = "da una delle parti"
    elif is_appeal and brought and (_OFFICE.match(brought["party"]) or hidden_respondent):
        roles = "dall'ufficio contro il contribuente"
    else:
        roles = "dal contribuente contro l'ufficio"
    case = f"{'Appello' if is_appeal else 'Ricorso di primo grado'} proposto {roles}."
    acts = dict.fromkeys(" ".join(f"{act['act']} {act['taxes']}".split()) for act in _CONTESTED_ACT.finditer(cover))
    return f"{case} Atti impugnati: {'; '.join(list(acts)[:_MOST_ACTS]).lower()}." if acts else case


def _tidy(text: str) -> str:
    without_stamp = _STAMP.sub("", text) if "Depositat" in text else text
    return _OWN_TAGS.sub("‹", " ".join(without_stamp.split()))
