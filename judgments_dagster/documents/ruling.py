"""Reads a ruling: who won, and what it did to the decision under review. The patterns expect folded text."""

import re
from itertools import pairwise
from typing import Literal, NamedTuple

from judgments_dagster.documents.parties import PARTY, side_of
from judgments_dagster.documents.sides import Side, opponent

ReviewResult = Literal["upheld", "quashed", "ended", "referred"]

_BOILERPLATE = re.compile(
    r"(?:(?:respint|rigettat|disattes)[ae],? (?:ed? )?)+(?:\w+ )?(?:ogni|tutte|le (?:altre|contrarie))[^,;.]{0,80}"
    r"|ogni (?:altra|diversa|contraria|ulteriore)[^;.]{0,80}?(?:(?:respint|rigettat|disattes)a(?: [eo]d? )?)+"
    r"|(?:ai sensi|a norma|visto l|d[aà] atto)[^;]{0,25}(?:art\w*\.? ?13\b|sussistenza dei presupposti).*|cos[iì]'? deciso.*"
)
_VERB = re.compile(
    r"""\b(?<!\bdi[ ])(?<!che[ ])(?:  # "la sentenza di annullamento" disposes of nothing
        (?P<accepts>accogli\w+|accolt[oiae]|(?<=dichiara[ ])fondat[oi])
        | (?P<rejects>rigett\w+|resping\w+|respint[oiae]|reiezione|inammissibil\w+|improcedibil\w+|infondat[oi])
        | (?P<confirms>conferm\w+|legittim(?:[oia]|it[aà](?=[ ]del)))
        | (?P<quashes>riform\w+|cassa(?:ta|ndo)?(?![ ](?:delle|ammende|avv|prev|naz|fore|di[ ]prev))|annull\w+|null[oi]|nullit[aà]|illegittim\w+|non[ ]dovut[oaie])
        | (?P<ends>estin[tz]\w+|cessa\w+[ ](?:del)?(?:la[ ])?materia|sopravvenut\w[ ]\w+[ ]d\W?\w?[ ]?interesse)
        | (?P<absorbs>assorb\w+|inefficace)
        | (?P<costs>condann\w+|compens\w+|spese|liquid[ao]\w*|pone)
    )(?!\w)""",
    re.VERBOSE,
)
_OBJECT = re.compile(
    r"""\b(?:
        (?P<aside>eccezion|istanz|opposizion|(?:ricors|impugnazion)\w[^;.]{0,60}diniego[^;.]{0,30}(?:definizione|condono))
        | (?P<original>originari[oa][ ](?:ricorso|domanda)|(?:ricors[oi]|domanda)[ ](?:[\w']+[ ]){0,3}?(?:introduttiv|originari
            |(?:di|in|del)[ ](?:primo|i|1.?)[ ]grado|di[ ]prime|iniziale))
        | (?P<appeal>appell[oi]\b|gravam|impugnazion|ricors[oi][ ](?:in|di)[ ]appello|motiv[oi]\b|censur|principale|incidentale)
        | (?P<petition>ricors[oi]|domand[ae])
        | (?P<decision>sentenz|decision|pronunci|statuizion|giudizio|processo)
        | (?P<act>avvis[oi]|att[oi]\b|accertament|cartell|provvediment|operato|pretesa|diniego|ingiunzion|intimazion|ruolo)
    )""",
    re.VERBOSE,
)
_PARTLY = re.compile(
    r"parzial|\bin parte\b|nei limiti|limitatamente|ridetermin|\briduc|\bridott|\b(?:nel|per il) resto"
)
_ONLY_ONE_HEAD = re.compile(r"per quanto di ragione|in relazione al(?:la statuizione| capo)")
_REFERS = re.compile(
    r"nuovo ruolo|\brimett\w+ [^.;]{0,60}(?:sezioni unite|presidente|pubblica udienza|corte costituzionale|corte di giustizia del)"
    r"|\bsospend\w+ il (?:presente )?(?:giudizio|processo)|\b(?:dispone|ordina) (?:l.|la |il )(?:acquisizione|rinnovazione"
    r"|integrazione|trasmissione|rinvio|sospensione|trattazione)|\brinvia [^.;]{0,40}udienza"
)
_ELSEWHERE = re.compile(r"difetto di giurisdizione|incompetenz|\brimette\b|\brimessione\b")
_WHOSE = re.compile(
    rf"(?:(?!avverso|contro |confronti)[^;]){{0,60}}?\b(?:d[aei]\w{{0,3}}|appello)\W{{1,2}}(?:\w+ )??{PARTY}"
)
_PAYS = re.compile(
    rf"(?:condann\w+|a carico d\w+)\W+(?:(?!favore|rifondere|pagament|spese|rimbors)\w+\W+){{0,3}}?{PARTY}"
)
_IS_PAID = re.compile(rf"(?:favore d\w+|rifondere al?\w*)\W+(?:(?!spese|avv)\w+\W+){{0,2}}?{PARTY}")
_CLAUSE_ENDS = re.compile(r";|(?<=[a-z]{4})\. ")
_BOTH = re.compile(r"principale,? (?:ed?|che) [^;.]{0,30}incidentale(?! cond)|entrambi (?:gli appelli|i ricorsi)")
_OWN_APPEAL = re.compile(r"contribuent|incidental|\bsig")
_BACKWARD = re.compile(r"(?:\b(?:l[oi]|dichiara\w*|è|va|viene|sono) )\Z")
_LONGEST_RULING = 2500  # characters


class Ruling(NamedTuple):
    outcome: Side  # who won outright
    result: ReviewResult | None
    in_part: bool
    appellant: Side  # as given, or as the ruling shows it


class _Disposal(NamedTuple):
    verb: str
    object: str | None
    words: str  # from the verb to the next one

    @property
    def is_cross(self) -> bool:
        """It is about a cross-appeal alone."""
        return "incidental" in self.words and "principal" not in self.words

    @property
    def whose(self) -> Side:
        return side_of(found) if (found := _WHOSE.match(self.words)) else "other"


def read_ruling(folded: str, degree: int | None, appellant: Side) -> Ruling:
    ruling = _BOILERPLATE.sub("", " ".join(folded[:_LONGEST_RULING].split()))
    disposals = _disposals(ruling, degree)
    merits = " ".join([_VERB.split(ruling, maxsplit=1)[0][-30:], *(disposal.words for disposal in disposals)])
    on_appeal = [d for d in disposals if d.object == "appeal" and d.verb in ("accepts", "rejects")]
    on_appeal = [d for d in on_appeal if not (d.verb == "rejects" and d.is_cross and "condizionat" in d.words)]
    result = _result(disposals, on_appeal, ruling)
    is_ended = any(disposal.verb == "ends" for disposal in disposals)
    in_part = bool(_PARTLY.search(merits)) and not (result == "upheld" and degree == 3)
    by_costs = _winner_by_costs(ruling)
    stated = _stated_winners(disposals)
    if appellant == "other":
        appellant = (
            _appellant(on_appeal, result, stated or {by_costs}) if not in_part else _appellant(on_appeal, None, set())
        )
    if result in ("ended", "referred") or is_ended or (degree != 3 and (in_part or _ELSEWHERE.search(merits))):
        outcome: Side = "other"
    else:
        outcome = _winner(on_appeal, stated, result, appellant, by_costs, degree)
    if degree == 3 and result == "quashed":
        in_part = in_part or any(d.verb == "rejects" for d in on_appeal) or bool(_ONLY_ONE_HEAD.search(merits))
    if degree == 1:
        return Ruling(outcome, "ended" if result == "ended" else None, False, appellant)
    return Ruling(outcome, result, in_part and result == "quashed", appellant)


def _disposals(ruling: str, degree: int | None) -> list[_Disposal]:
    verbs = list(_VERB.finditer(ruling))
    disposals: list[_Disposal] = []
    bounds = [0, *(verb.start() for verb in verbs), len(ruling)]
    for verb, (before, _), (start, end) in zip(verbs, pairwise(bounds), list(pairwise(bounds))[1:], strict=False):
        kind, words = verb.lastgroup or "", ruling[start:end]
        if kind == "costs":
            continue
        found = _OBJECT.search(_CLAUSE_ENDS.split(words, maxsplit=1)[0][:120])
        # "pronunciando sull'appello, lo accoglie", "dichiara il ricorso inammissibile"
        if not found and (earlier := list(_OBJECT.finditer(ruling, max(before, start - 250), start))):
            found = next((one for one in reversed(earlier) if one.lastgroup in ("appeal", "petition")), earlier[-1])
            words = ruling[found.start() : end] if start - found.start() < 60 else words
        what = found.lastgroup if found else None
        if kind in ("accepts", "rejects") and what not in ("aside", "original", "appeal"):
            what = "petition" if what or not disposals or _BACKWARD.search(ruling, 0, start) else "appeal"
        if what == "petition":
            is_reopened = any(d.verb == "quashes" for d in disposals)
            is_second = degree != 3 and any(d.object == "appeal" for d in disposals) and "incidental" not in words
            what = "original" if degree == 1 or ((is_reopened or is_second) and "incidental" not in words) else "appeal"
        if kind == "quashes" and verb[0].startswith(("riform", "cassa")):
            what = "decision"
        if degree == 1 and what == "appeal":
            what = "original"
        if what != "aside" and not (degree == 3 and found and found[0].startswith(("appell", "gravam"))):
            disposals.append(_Disposal(kind, what, words))
    return disposals


def _result(disposals: list[_Disposal], on_appeal: list[_Disposal], ruling: str) -> ReviewResult | None:
    done = {(disposal.verb, disposal.object) for disposal in disposals}
    verbs = {disposal.verb for disposal in on_appeal}
    endings = [disposal for disposal in disposals if disposal.verb == "ends"]
    is_partly_ended = _PARTLY.search(ruling) or re.search(
        r"relativamente|quanto a|nei confronti|in relazione a", ruling
    )
    if (
        endings
        and "nuovo ruolo" not in ruling
        and not (is_partly_ended and (verbs or done & {("accepts", "original"), ("rejects", "original")}))
    ):
        return "ended"
    if ("quashes", "decision") in done or "accepts" in verbs:
        return "quashed"
    if _REFERS.search(ruling):
        return "referred"
    return "upheld" if verbs or ("confirms", "decision") in done else None


def _stated_winners(disposals: list[_Disposal]) -> set[Side]:
    """By what is said of the tax act or of the first petition, which holds whoever appealed."""
    winners: dict[tuple[str, str | None], Side] = {
        ("accepts", "original"): "taxpayer",
        ("rejects", "original"): "tax_authority",
        ("quashes", "act"): "taxpayer",
        ("confirms", "act"): "tax_authority",
    }
    return {side for disposal in disposals if (side := winners.get((disposal.verb, disposal.object)))}


def _winner_by_costs(ruling: str) -> Side:
    winners = {opponent(side_of(found)) for found in _PAYS.finditer(ruling)}
    return _only(winners or {side_of(found) for found in _IS_PAID.finditer(ruling)})


def _appellant(on_appeal: list[_Disposal], result: ReviewResult | None, winners: set[Side]) -> Side:
    named = {opponent(d.whose) if d.is_cross else d.whose for d in on_appeal} - {"other"}
    if named or any(disposal.is_cross for disposal in on_appeal):
        return _only(named)
    return _only(winners) if result == "quashed" else opponent(_only(winners)) if result == "upheld" else "other"


def _winner(
    on_appeal: list[_Disposal],
    stated: set[Side],
    result: ReviewResult | None,
    appellant: Side,
    by_costs: Side,
    degree: int | None,
) -> Side:
    won: set[Side] = set()
    lost: set[Side] = set()
    for disposal in on_appeal:
        claimants = {opponent(appellant) if disposal.is_cross else appellant}
        if _BOTH.search(disposal.words):
            claimants = {"taxpayer", "tax_authority"}
        elif disposal.whose != "other" and not (appellant == "tax_authority" and _names_a_company(disposal)):
            claimants = {disposal.whose}
        (won if disposal.verb == "accepts" else lost).update(claimants)
    # One ground is enough to have a decision quashed by the Cassazione.
    winners = won if degree == 3 and won else won | set(map(opponent, lost))
    if not winners and result and not stated and (degree != 3 or result == "upheld"):
        winners = {appellant if result == "quashed" else opponent(appellant)}
    if stated:
        winners = stated if degree == 3 and len(won) < 2 else stated | (winners - {"other"})
    if winners <= {"other"} or (len(lost) == 2 and not won):
        return by_costs
    # Costs that go the other way show that something was misread.
    return "other" if by_costs == opponent(_only(winners)) else _only(winners)


def _names_a_company(disposal: _Disposal) -> bool:
    """Which may be the private collector that the cover shows."""
    found = _WHOSE.match(disposal.words)
    return bool(found and (found["taxpayer"] or "").startswith("s") and not _OWN_APPEAL.search(disposal.words))


def _only(sides: set[Side]) -> Side:
    return next(iter(sides)) if len(sides) == 1 else "other"
