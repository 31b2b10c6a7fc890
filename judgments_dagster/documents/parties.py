"""Reads who brought the case, against whom and over which acts, and who won."""

import re
from typing import NamedTuple

from judgments_dagster.documents.sides import Side, opponent

_BROUGHT_BY = re.compile(r"propost[oa]\s+da(?:l+[a']?)?\b:?\s*(?P<party>.{0,120})", re.IGNORECASE)
_IS_APPEAL = re.compile(r"sull\W\s?appello|secondo\s+grado|II\s+grado|tributaria\s+regionale", re.IGNORECASE)
_OFFICE = re.compile(
    r"\W*(?:ag(?:enzia|\.)\s*(?:dell?e?\W*)?(?:entrate|dogan|territorio|riscoss|fiscale)|comune\b|roma\s+capitale|regione\b|provincia\b|citt[aà]\W?\s+metropolitana"
    r"|direzione\s+(?:regionale|provinciale)|ufficio\b|ministero|equitalia|riscossione\b|camera\s+di\s+commercio|consorzio\s+(?:di\s+)?bonifica|a\.?d\.?e\.?r?\b)",
    re.IGNORECASE,
)
_HIDDEN_RESPONDENT = re.compile(r"contro\s+Resistente_")
_CONTESTED_ACT = re.compile(r"^- ?(?P<act>[A-Z][A-Z.' /-]{4,}?) n[.°] ?\S+(?P<taxes>[A-Z0-9 .,/'()-]*)$", re.MULTILINE)
_PARTLY = re.compile(r"parzial|\bin\s+parte\b|nei\s+limiti|limitatamente|ridetermin", re.IGNORECASE)
_NO_WINNER = re.compile(
    r"estin[tz]|cessa(?:ta|zione)\s+(?:del)?la\s+materia|difetto\s+di\s+giurisdizione|incompetenz|\brimette\b",
    re.IGNORECASE,
)
_DISPOSAL = re.compile(
    r"(?P<upheld>\baccogli|\baccolt[oi]|\bannulla\b|\briforma\b)"
    r"|(?P<dismissed>\brigett|\bresping|\brespint[oi]|inammissibil|improcedibil|\bconferma\b)",
    re.IGNORECASE,
)
_BOILERPLATE = re.compile(
    r"(?:respinta|rigettata|disattesa)[^,;.]{0,80}|ogni\s+(?:altra|diversa|contraria)[^;.]{0,80}?(?:respinta|rigettata|disattesa)|conferma\s+nel\s+resto",
    re.IGNORECASE,
)
_CROSS_APPEAL = re.compile(r"[^,;.]{0,25}incidentale", re.IGNORECASE)
_WHOSE = re.compile(r"[^,;.]{0,30}?\b(?:(?P<office>ufficio|agenzia|comune)|contribuent[ei])\b", re.IGNORECASE)


class Parties(NamedTuple):
    is_appeal: bool
    brought_by: Side
    contested_acts: list[str]  # kind of act, tax and year, without numbers or names


def read_parties(cover: str) -> Parties:
    is_appeal = bool(_IS_APPEAL.search(cover))
    brought = _BROUGHT_BY.search(cover)
    # The portal hides only the taxpayer's name, so a named appellant against "Resistente_1" collects the tax.
    hidden_respondent = _HIDDEN_RESPONDENT.search(cover) and "Ricorrente_" not in cover
    by_office = is_appeal and brought and (_OFFICE.match(brought["party"]) or hidden_respondent)
    # An appeal whose cover does not say who brought it could be either side's.
    side: Side = "tax_authority" if by_office else "taxpayer" if brought or not is_appeal else "other"
    acts = [" ".join(f"{act['act']} {act['taxes']}".split()) for act in _CONTESTED_ACT.finditer(cover)]
    return Parties(is_appeal, side, list(dict.fromkeys(acts)))


def read_outcome(ruling: str, brought_by: Side) -> Side:
    """The side that won outright. A split decision or an extinguished case is `other`."""
    ruling = _BOILERPLATE.sub("", " ".join(ruling[:1500].split()))
    merits = re.split(r"(?i)\b(?:condanna|compensa|spese)\b", ruling, maxsplit=1)[0]
    merits = merits if _DISPOSAL.search(merits) else ruling
    if _PARTLY.search(merits) or _NO_WINNER.search(merits):
        return "other"
    winners: set[Side] = set()
    for disposal in _DISPOSAL.finditer(merits):
        verb = disposal[0].lower()
        # "conferma", "riforma" and "annulla" only spell out what an earlier verb decided.
        if winners and verb in ("conferma", "riforma", "annulla"):
            continue
        claimant = opponent(brought_by) if _CROSS_APPEAL.match(merits, disposal.end()) else brought_by
        if (whose := _WHOSE.match(merits, disposal.end())) and "appell" in whose[0]:
            claimant = "tax_authority" if whose["office"] else "taxpayer"
        elif re.match(
            r"\w*\s+(?:l\W\s?originario|il)\s+ricorso\s+(?:introduttivo|originario|di\s+primo)",
            merits[disposal.end() :],
        ):
            claimant = "taxpayer"
        winners.add(claimant if disposal["upheld"] else opponent(claimant))
    return winners.pop() if len(winners) == 1 else "other"
