"""Reads who brought a case, from its cover or its narrative. The patterns expect folded text."""

import re
from collections import Counter
from itertools import islice

from judgments_dagster.documents.sides import Side, opponent

# A side as prose names it. "Società" may be a private collector, which only a cover can show.
_OFFICE = (
    r"uffici[o]?|agenzi[ae]|ag\. ?ent\w*|a\.?d\.?e\.?r?|a\.e|amministrazione(?! straord)|comune|regione|erario|equitalia"
    r"|ente (?:impositore|locale)|agente|concessionari[oa]|direzione|dogan[ae]|parte pubblica|roma capitale|riscossione"
)
_TAXPAYER = (
    r"contribuent[ei]|societ[aà]|sig(?:\.|nor[aei]?)|ditta|parte privata|ricorrente_ ?\d+|resistente_ ?\d+|curatela"
    r"|fallimento|s\.?r\.?l|s\.?p\.?a|s\.?n\.?c|s\.?a\.?s"
)
PARTY = rf"(?<![a-z])(?:(?P<office>{_OFFICE})|(?P<taxpayer>{_TAXPAYER}))(?![a-z])"
_PARTY = re.compile(PARTY)

_BROUGHT_BY = re.compile(
    r"\bpro[pm]o(?:st|ss)[oai],? ?da(?:l+i?[a']?|gli|i)?\b:?(?: ?'?(?:app+ellant|ricorrent)[ei]:)?"
)
_AGAINST = re.compile(r"\b(?:contro(?:parte)?|nei confronti d\w+)\b:?|- ?ricorrent[ei] ?-(?! ?contro)")
_PARTY_ENDS = re.compile(r"\b(?:contro(?:parte)?|avverso|propost[oa]|avente ad|atti imp\w+|difes[oai])\b|- ?ricorrent")
_STATE = re.compile(
    r"\W*(?:l\W+|la )?(?:ag(?:enzia)?\W*(?:dell?[ae]?\W*)?(?:ent|dogan|territorio|riscoss|fiscale|accise|(?:dei )?monopoli)"
    r"|direzione (?:regionale|provinciale|centrale)|ufficio\b|ministero dell?\W?\w* ?(?:economia|finanze)|a\.?d\.?e\.?r?\b"
    r"|amministrazione (?:finanziaria|delle finanze|dell.economia|autonoma)|d\.?[pr]\.? )"
)
_LOCAL = re.compile(
    r"\W*(?:il |la )?(?:comune\b|roma capitale|regione\b|provincia\b(?! (?:italiana|religiosa))|citt[aà]\W? metropolitana"
    r"|camera (?:di )?commercio|c\.?c\.?i\.?a\.?a|consorzio [^,]{0,30}bonifica|unione (?:dei |di )?comuni)"
)
_COLLECTOR = re.compile(
    r"[^,]{0,50}?\b(?:equitalia|riscossion[ei]|tributi|entrate|imposte|esattori\w+|serit|so\.?g\.?e\.?t|municipia)\b"
    r"|.{0,200}?\b(?:concessionari[oa]|agente|affidatari[oa]) [^,;]{0,70}?(?:riscossione|accertamento|tribut|del comune)"
)
_COMPANY = re.compile(r"\b(?:s\.? ?r\.? ?l|s\.? ?p\.? ?a|s\.?c\.?a?\.?r\.?l|societ|consorzio|azienda|gestion)")
_PARTY_WITHIN = 260  # characters
_CONTESTED_ACT = re.compile(
    r"^[ \t]*(?:- ?|(?=.* n°))(?P<act>[A-Z][A-Z.' /-]{4,}?) n[.°] ?\S+(?P<taxes>[A-Z0-9 .,/'()+-]*)\r?$", re.MULTILINE
)

_APPEALS = {
    2: r"(?:atto di |ricorso in )?(?:appello|gravame)",
    3: r"ricorso (?:per|in) cassazione",
}
_FILES = r"(?:propo[ns]|interpo[ns]|present|spieg|promo|promu)\w+"
_AFTER = r",? (?:\w+mente,? )?(?:l\W ?|la |il |lo |i |gli )"
_OWNER = r" ?(?:principale )?(?:(?:\w+mente )?(?:proposto|presentato|interposto|spiegato) )?(?:da parte )?d(?:a|e)\w{0,3}\W{1,2}"
_MOST_MENTIONS = 30
_SUBJECT_WITHIN = 160
_NOT_A_SUBJECT = re.compile(r"\b(?:d[aei]\w{0,3}|a|al\w?\w?|con|contro(?: l\w?| il)?|nell\w?)\W{1,2}\Z")
_FIRST_RESULT = re.compile(
    r"(?:provinciale|c\.?t\.?p\.?|prim[oi] giudic[ei]|prime cure|primo grado)[^;]{0,110}?"
    r"\b(?:(?P<won>accoglieva\w*|ha(?:nno)? accolto)|rigettava\w*|respingeva\w*|ha(?:nno)? (?:respinto|rigettato))"
    r"(?P<how>[^.;]{0,40})"
)


def side_of(found: re.Match[str]) -> Side:
    """Of a match of PARTY."""
    return "tax_authority" if found["office"] else "taxpayer"


def contested_acts(cover: str) -> list[str]:
    """Kind of act, tax and year, without numbers or names. This cover is not folded."""
    acts = (" ".join(f"{act['act']} {act['taxes']}".split()) for act in _CONTESTED_ACT.finditer(cover))
    return list(dict.fromkeys(act for act in acts if not act.startswith("SENTENZA")))


def appellant_on_cover(cover: str) -> Side:
    """By who the two parties are. A town that faces the State is a taxpayer."""
    brought = _BROUGHT_BY.search(cover)
    if not brought:
        return "other"
    against = _AGAINST.search(cover, brought.end()) or _AGAINST.search(cover)
    claimant, respondent = (_party_at(cover, found.end()) if found else "" for found in (brought, against))
    if (own := _rank(claimant)) != (theirs := _rank(respondent)):
        return "tax_authority" if own > theirs else "taxpayer"
    if own:
        return "tax_authority" if _STATE.match(claimant) else "other"
    # The portal hides the taxpayer's name alone, and a person collects no tax.
    for is_taxpayer in (lambda party: "ricorrente_" in party or "resistente_" in party, _is_a_person):
        if is_taxpayer(claimant) != is_taxpayer(respondent) and (respondent or is_taxpayer(claimant)):
            return "taxpayer" if is_taxpayer(claimant) else "tax_authority"
    found = _PARTY.match(claimant.lstrip(" '"))
    return side_of(found) if found and not respondent else "other"


def appellant_in_prose(prose: str, degree: int) -> Side:
    """The side that most mentions agree on, or else the one that lost at first degree."""
    votes = Counter(_named_appellants(prose, degree))
    for side, count in votes.most_common(1):
        return side if count > 2 * votes[opponent(side)] or count - votes[opponent(side)] > 2 else "other"
    results = list(_FIRST_RESULT.finditer(prose)) if degree == 2 else []
    if len({bool(found["won"]) for found in results}) != 1 or any(re.search("parzial|in parte", r[0]) for r in results):
        return "other"
    return "tax_authority" if results[0]["won"] else "taxpayer"


def _named_appellants(prose: str, degree: int) -> list[Side]:
    appeal = rf"{_APPEALS[degree]}(?! incident)"
    role, other_role = (
        ("appellante", "appellat[oa]") if degree == 2 else ("ricorrente", "(?:controricorrente|intimat[oa])")
    )
    acts = (
        rf"{_FILES} (?:\w+ ){{0,2}}?{appeal}|nell\W ?atto di {appeal}|\b(?:appella|appellava|ricorre per cassazione)\b"
        + (r"|\bimpugn\w+ (?:la|tale|detta) (?:\w+ )?(?:sentenza|decisione)" if degree == 2 else "")
    )
    sides = []
    # "l'appello dell'Ufficio", "propone appello la società", "l'appellante Agenzia", "il Comune appellato"
    for lead in (rf"{appeal}{_OWNER}", rf"(?:{acts}){_AFTER}", rf"\b{role} "):
        sides += [side_of(found) for found in re.finditer(lead + PARTY, prose)]
    sides += [opponent(side_of(found)) for found in re.finditer(rf"\b{other_role} {PARTY}", prose)]
    for found in re.finditer(rf" (?:(?P<own>{role}(?! incident))|{other_role})\b", prose):
        if named := re.compile(rf"{PARTY}(?: dell\w \w+)?\Z").search(prose, max(0, found.start() - 40), found.start()):
            sides.append(side_of(named) if found["own"] else opponent(side_of(named)))
    for found in islice(re.finditer(rf"(?:{acts})(?!{_AFTER}{PARTY})", prose), _MOST_MENTIONS):
        sides += _subject_before(prose, found.start())
    return sides


def _subject_before(prose: str, verb: int) -> list[Side]:
    clause = re.split(r"[a-zà-ù]{4}[.;] ", prose[max(0, verb - _SUBJECT_WITHIN) : verb])[-1]
    subjects = [found for found in _PARTY.finditer(clause) if not _NOT_A_SUBJECT.search(clause, 0, found.start())]
    return [side_of(found) for found in subjects[:1]]


def _party_at(cover: str, start: int) -> str:
    return _PARTY_ENDS.split(cover[start : start + _PARTY_WITHIN], maxsplit=1)[0]


def _rank(party: str) -> int:
    """Of two parties, the higher in rank is the one that claims the tax."""
    return 3 if _STATE.match(party) else 1 if _LOCAL.match(party) else 2 if _COLLECTOR.match(party) else 0


def _is_a_person(party: str) -> bool:
    name, _, rest = party.strip(" ,").partition(",")
    return 2 <= len(name.split()) <= 4 and not _COMPANY.search(name) and bool(rest) and "in persona" not in rest
