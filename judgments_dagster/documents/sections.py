"""Finds the cover, the facts, the reasons and the ruling, by their headings or else by their wording."""

import re
from typing import NamedTuple

_FACTS = (
    r"svolgimento\s+del\s+(?:processo|giudizio)|(?:(?:ritenuto|premesso|rilevato|considerato"
    r"|esposizione)\s+)?(?:in\s*|del\s+|dei\s+|il\s+)?fatt[oi](?:\s+di\s+causa)?"
    r"|oggetto\s+della\s+(?:domanda|controversia)|(?:concisa|succinta)\s+esposizione[\w\s]{0,70}?|premess[oa]"
)
_REASONS = (
    r"(?:motivi|ragioni)(?:\s+in\s+fatto\s+e\s+(?:in\s+)?diritto)?\s+della\s+decisione"
    r"|motivazion[ei](?:\s+della\s+(?:sentenza|decisione))?"
    r"|(?:(?:considerato|ritenuto|osserva|motivi)\s+)?(?:in\s*)?diritto"
    r"|(?:la\s+(?:corte|commissione)\s+)?osserva|ritenuto"
)
_JOINED = rf"(?:{_FACTS})(?:\s*(?:,|e|ed)\s*(?:{_FACTS}))*(?:\s*(?:,|e|ed)\s*(?:{_REASONS}))?"
_HEADING = re.compile(
    rf"^[^\w\n]*+(?:[\dIVX]{{1,3}}[.)] *)?(?:(?P<reasons>{_REASONS})|(?P<facts>{_JOINED}))[^\w\n]*$",
    re.IGNORECASE | re.MULTILINE,
)
# In capitals, a heading is one even where the line breaks were lost.
_INLINE_HEADING = re.compile(
    r"(?P<facts>SVOLGIMENTO DEL PROCESSO|FATTO E DIRITTO|FATTI DI CAUSA)"
    r"|(?P<reasons>(?:MOTIVI|RAGIONI) DELLA DECISIONE)"
)
_RULING = re.compile(
    r"\bP\s?\.?\s?Q\s?\.?\s?M\b\.?|PER (?:QUESTI|TALI) MOTIVI|^[^\w\n]*+Per (?:questi"
    r"|tali) motivi[^\w\n]*$|\bp\.q\.m\.",
    re.MULTILINE,
)
_RULING_WORDS = re.compile(r"definitivamente\s+(?:pronun|decid)|cos[ìi]'?\s+(?:decide|provvede)", re.IGNORECASE)
_COVER_LINE = re.compile(
    r"^[^\w\n]*+(?:avente ad oggetto|atti impositivi|a seguito di discussione|e visto il dispositivo"
    r"|richieste delle parti|depositato il \d"
    r"|(?:ricorrente/appellante|resistente/appellato):|proposto da\s*$|contro\s*$"
    r"|(?:ed\s+)?elettivamente domiciliat|ha (?:emesso|pronunciato) la seguente).*"
    r"|^- ?[A-Z][A-Z. ]{6,}.* n[.°] ?\w.*",
    re.MULTILINE | re.IGNORECASE,
)
_DECIDING = re.compile(
    r"(?:^|(?<=[.:] ))\W{0,4}(?:(?:il|i)\s+ricors[oi]|l\W(?:appello|eccezione)|il\s+gravame)[^.]{0,60}?\s(?:è|e'"
    r"|sono|va|vanno|deve|non\s+(?:è|merita|può)|merita|risulta|appare)\s"
    r"[^.]{0,40}?(?:fondat|accolt|accoglim|rigettat|respint|inammissibil)"
    r"|(?:^|(?<=[.:] ))\W{0,4}(?:(?:osserva|ritiene|rileva)\s+(?:la|questa|il|questo)\s+(?:corte|commissione"
    r"|collegio|giudice)"
    r"|(?:la|questa|il|questo)\s+(?:corte|commissione|collegio)[^.]{0,60}?\s(?:osserva|ritiene|rileva)\b)",
    re.IGNORECASE | re.MULTILINE,
)
_RULING_WITHIN = 1200  # characters of the end, as a rule
_COVER_GAP = 700  # characters of prose after which a cover-like line is no longer the cover


class Sections(NamedTuple):
    """Where each part starts. The cover runs from 0, and a part that is missing is empty."""

    facts: int
    reasons: int
    ruling: int


def find_sections(text: str) -> Sections:
    # "motivazione." on a line of its own is the end of a sentence.
    headings = [line for line in _HEADING.finditer(text) if not (line[0].islower() and "." in line[0])]
    headings = headings or list(_INLINE_HEADING.finditer(text))
    cover_end = _cover_end(text, headings[0].start() if headings else len(text))
    first = headings[0] if headings else None
    facts = first.start() if first and (first["facts"] or first.start() - cover_end < _COVER_GAP) else cover_end
    ruling = _ruling(text, facts)
    reasons = next((heading.start() for heading in headings if heading["reasons"] and heading.start() < ruling), None)
    if reasons is None or reasons - facts < 100:
        deciding = _DECIDING.search(text, facts, ruling)
        reasons = deciding.start() if deciding else facts if reasons is None else reasons
    return Sections(facts, max(reasons, facts), ruling)


def strip_heading(part: str) -> str:
    heading = _HEADING.match(part) or _INLINE_HEADING.match(part) or _RULING.match(part)
    return part[heading.end() :] if heading else part


def _cover_end(text: str, limit: int) -> int:
    end = 0
    for line in _COVER_LINE.finditer(text, 0, limit):
        if line.start() - end > (_COVER_GAP if end else 2 * _COVER_GAP) or len(line[0]) > _COVER_GAP:
            break
        end = min(line.end() + 1, len(text))
    return end


def _ruling(text: str, after: int) -> int:
    # The last, since the facts may quote the ruling under appeal.
    if headings := list(_RULING.finditer(text, max(after, len(text) - _RULING_WITHIN))) or list(
        _RULING.finditer(text, after)
    ):
        return headings[-1].start()
    if wording := _RULING_WORDS.search(text, max(after, len(text) - 1500)):
        return max(after, *(text.rfind(end, 0, wording.start()) + len(end) for end in (".\n", ";\n", "; \n", ". \n")))
    return len(text)
