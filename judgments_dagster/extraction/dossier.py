"""What a model is shown of a judgment: the case by roles, the text without its cover, and the citation menu."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from pydantic import BaseModel

from judgments_dagster.citations import Citation
from judgments_dagster.citations.display import standard_form
from judgments_dagster.citations.resolve import GENERIC_TYPES
from judgments_dagster.documents.cleaning import without_stamp
from judgments_dagster.documents.judgment import Judgment
from judgments_dagster.extraction.prompts import prompt
from judgments_dagster.issues import Cited, ReferenceType
from judgments_dagster.privacy import mask
from judgments_dagster.runtime.digest import digest

_ROLES = {
    "taxpayer": "dal contribuente contro l'ufficio",
    "tax_authority": "dall'ufficio contro il contribuente",
    "other": "da una delle parti",
}
_MOST_PARTS_OF_AN_ARTICLE = 5  # "commi da 937 a 959" is offered as its article
_MOST_ACTS = 6
_OWN_TAGS = re.compile(r"<(?=\s*/?\s*(?:sentenza|fonti))", re.IGNORECASE)
_BREAKS = (re.compile(r"[.:;]\s*\n"), re.compile(r"[.;]\s"), re.compile(r"\s"))


class MenuItem(BaseModel, frozen=True):
    type: ReferenceType
    ref: str
    cited: Cited | None = None


class Dossier(NamedTuple):
    text: str
    gist: str  # the same, with what the menu means in place of how it is spelled
    menu: list[MenuItem]
    length: int  # of the judgment's part


def dossier_digest(judgment: Judgment, citations: list[Citation]) -> str:
    """Changes when a model would be shown something else of this judgment."""
    (whole,) = dossiers(judgment, citations, len(judgment.text), masked=True)
    return digest(whole.gist)


def dossiers(judgment: Judgment, citations: list[Citation], part_limit: int, *, masked: bool) -> list[Dossier]:
    """One for each part of the judgment. Nearly always there is one."""
    parties = judgment.parties
    case = f"{'Appello' if parties.is_appeal else 'Ricorso di primo grado'} proposto {_ROLES[parties.brought_by]}."
    if parties.contested_acts:
        case += f" Atti impugnati: {'; '.join(parties.contested_acts[:_MOST_ACTS]).lower()}."
    text = mask(judgment.text) if masked else judgment.text
    bounds = _part_bounds(judgment, part_limit)
    result = []
    for number, (start, end) in enumerate(pairwise(bounds), 1):
        heading = case
        if len(bounds) > 2:
            ruling = _tidy(text[judgment.sections.ruling :])[:500]
            heading += " " + prompt("part").format(number=number, parts=len(bounds) - 1, ruling=ruling)
        menu = _menu([citation for citation in citations if start <= citation.start < end])
        body = _tidy(text[start:end])
        listing = "\n".join(f"{place} {item.ref}" for place, item in enumerate(menu, 1)) or "nessuna"
        shown = f"{heading}\n<sentenza>\n{body}\n</sentenza>\n<fonti>\n"
        meanings = "\n".join(item.cited.model_dump_json() for item in menu if item.cited)
        result.append(Dossier(f"{shown}{listing}\n</fonti>", shown + meanings, menu, len(body)))
    return result


def _tidy(text: str) -> str:
    return _OWN_TAGS.sub("‹", " ".join(without_stamp(text).split()))


def _menu(citations: list[Citation]) -> list[MenuItem]:
    usable = [c for c in citations if c.role == "authority" and (c.source.type not in GENERIC_TYPES or c.source.number)]
    keys = dict.fromkeys(
        (c.kind, c.source._replace(date=None) if c.source.number else c.source, c.provision) for c in usable
    )
    parts = Counter((source, provision[:1]) for _, source, provision in keys)
    with_article = {source for _, source, provision in keys if provision}
    entries = dict.fromkeys(
        (kind, source, provision if parts[source, provision[:1]] <= _MOST_PARTS_OF_AN_ARTICLE else provision[:1])
        for kind, source, provision in keys
        if provision or source not in with_article
    )
    items: dict[str, MenuItem] = {}
    for kind, source, provision in entries:
        ref = standard_form(source, provision)
        items.setdefault(ref, MenuItem(type=kind, ref=ref, cited=Cited.of(source, provision)))
    return list(items.values())


def _part_bounds(judgment: Judgment, limit: int) -> list[int]:
    """Cuts at a section's end where one is near, else at a paragraph's, a sentence's or a word's."""
    text, bounds = judgment.text, [judgment.sections.facts]
    while len(text) - bounds[-1] > limit:
        earliest, latest = bounds[-1] + limit // 2, bounds[-1] + limit
        ends = [judgment.sections.reasons] if earliest <= judgment.sections.reasons <= latest else []
        for pattern in _BREAKS:
            ends = ends or [match.end() for match in pattern.finditer(text, earliest, latest)]
        bounds.append(ends[-1] if ends else latest)
    return [*bounds, len(text)]
