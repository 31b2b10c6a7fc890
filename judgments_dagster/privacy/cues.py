"""What the words around a name say of it. Each takes folded words, as `words_before` and `words_after` give them."""

import re
from functools import cache

from judgments_dagster.privacy.patterns import Pattern

_PUNCTUATION = '.,:;()"«»“”-'
_INITIALS_OR_PARTICLE = re.compile(r"(?: (?:[a-z]\.){1,2}){1,2}$| de$")  # "sig. G.B. Neri", "sig. de Neri"
_ACADEMIC_TITLE = Pattern(r"\b(?:dott|dr|prof|avv|ssa)\S*(?: (?:[a-z]\.)+)*$")
_LAST_WORD = re.compile(r"[ '(\"«“]")

# Whatever follows one of these is a person's name.
_TITLES = """sig sigg sig.ra sig.na sig.ri sig.re sigg.ri sigg.re sig.r sigra signor signora signore signori signorina
    avv avv.ti avv.to avv.ta avv.ssa avvocato avvocata avvocati dott dott.ssa dott.sa dott.ri dottor dottore
    dottoressa dr dr.ssa ssa rag ragionier ragioniere geom geometra ing ingegner ingegnere arch architetto prof
    prof.ssa professor notaio notar cuius defunto defunta"""
# These are said of firms too, and may end a clause.
_ROLES = """contribuente contribuenti ricorrente ricorrenti controricorrente appellante appellanti appellato appellata
    resistente intimato intimata socio socia soci socie accomandante accomandatario accomandataria amministratore
    amministratrice amministratori rappresentante liquidatore liquidatrice curatore curatrice titolare erede eredi
    coerede coeredi coniuge coniugi moglie marito figlio figlia figli figlie padre madre genitori fratello sorella
    fratelli sorelle f.lli nipote zio zia suocero suocera cognato cognata convivente vedova dipendente teste testimone
    portiere custode commercialista consulente perito difensore venditore venditrice venditori acquirente acquirenti
    donante donatario donataria locatore locatori conduttore proprietario proprietaria comproprietario usufruttuario
    usufruttuaria debitore debitrice fallito tutore individuale prestanome"""


@cache
def _kinds() -> dict[str, str]:
    return dict.fromkeys(_ROLES.split(), "role") | dict.fromkeys(_TITLES.split(), "title")


def may_introduce(folded: str, place: int) -> bool:
    """A quick look at the word before a place, which spares most places a closer one."""
    previous = "".join(folded[max(0, place - 40) : place].rsplit(None, 1)[-1:])
    is_initial = previous[-1:] == "." and previous[-3:-2] in ("", ".")
    return is_initial or previous in ("di", "de", "e") or previous.rpartition("'")[2].strip(_PUNCTUATION) in _kinds()


def is_private_title(before: str) -> bool:
    """No judge is called "sig." or "geom."."""
    return introduction(before) == "title" and not has_academic_title(before)


def has_academic_title(before: str) -> bool:
    return bool(_ACADEMIC_TITLE.search(before[-25:]))


def introduction(before: str) -> str | None:
    """What the word before a name is: "title", "role" or None."""
    word = _LAST_WORD.split(_INITIALS_OR_PARTICLE.sub("", before[-40:]))[-1]
    kind = _kinds().get(word.rstrip(_PUNCTUATION))
    # After "il contribuente." a new sentence starts.
    return kind if word[-1:].isalpha() or (word[-1:] == "." and kind == "title" and len(word) < 6) else None


# "eredi di", "s.n.c. di", "legale rappresentante pro tempore,"
INTRODUCED = Pattern(
    r"\b(?:(?:co)?ered[ei]|eredita|successione|decesso|morte|figli[oae]?|moglie|marito|coniuge|vedova|madre|padre"
    r"|fratello|sorella|persona|mani|s\.? ?n\.? ?c\.?|s\.? ?a\.? ?s\.?|tut(?:ore|rice)) (?:di|del|della)(?: fu)?$"
    r"|\b(?:tempore|p\.t\.|rappresentante|(?:amministratore|socio) (?:unico|delegato|di fatto)|soci[oa]?|eredi)[,:]?$"
    r"|\b(?:difes[oaie]|rappresentat[oaie]|assistit[oaie]) da:?$|\bditta(?: individuale)?$"
)
SEVERAL = Pattern(
    r"\b(?:sigg\S*|sig\.r[ie]|signori|avv\.ti|avvocati|coniugi|eredi|soci|fratelli|sorelle)(?: \S+){1,5}$"
)
# ", nata a", "(C.F.", ", rappresentato e difeso", "& C."
_DESCRIBED = Pattern(
    r"[,( -]*(?:nat[oa] (?:ad?|il|in)\b|resident[ei]\b|decedut[oa]|in proprio|c\.? ?f\b|cod(?:\.|ice) ?fisc|cf_"
    r"|[a-z]{3} ?[a-z]{3} ?\d\d[a-z]\d\d|& ?c\b|e c\.|(?:rappresentat|difes)[oi]\b"
    r"|(?<=, )(?:elettivamente )?domiciliat[oi]"
    r"|(?:quale|(?:in|nella(?: sua)?) qualita'? di) (?:ex )?(?:ered|coered|soci[oa]\b|titolar"
    r"|legale|amministrat|liquidat)"
    r"|(?<=, )(?:madre|padre|moglie|marito|coniuge|figli[oa]|erede|soci[oa]|titolare)\b)"
)
_ACTS_AS_A_PARTY = Pattern(
    r"(?:ha(?:nno)? )?(?:impugna|ricorr|propo[ns]|resist|presenta|vende|acquista|dona|si costitui)"
)
_ARTICLE_OF_A_FIRM = Pattern(r"(?:\b(?:la|della|alla|dalla|societa|soc\.|ditta)|l')$")
FIRM = Pattern(
    r"[, ]*(?:s\.? ?(?:r\.? ?l|p\.? ?a|n\.? ?c|a\.? ?s|c\.? ?(?:a\.? ?)?r\.? ?l|c\.? ?p\.? ?a)s?\b"
    r"|soc(?:\.|ieta)|coop|onlus|ltd"
    r"|gmbh|b\.?v\b|s\.a\b|group|holding|costruzioni|immobiliare|servi(?:ce|zi)|in persona d|in liquidazione|con sede)"
)

_OFFICE = r"presidente|consiglier[ea]|relat(?:ore|rice)|giudice|estensore|cons\.|rel\.|est\.|pres\."
_JUDGE_BEFORE = Pattern(
    rf"\b(?:{_OFFICE}|(?:procurat\w+|proc\.) gen(?:erale|\.)|p\.[mg]\.|pubblico ministero"
    r"|avvocat[oia] dello stato|magistrat[oi]|cancelliere|segretario)"
    r"(?: titolare| monocratico| unico| ausiliario| aggiunto| on\.| f\.f\.)?"
    r"(?!,(?! (?:dott|dr|avv|prof)))(?:[ ,:(-]|dott\w*\.?|dr\.?|\bssa|avv\.|prof\.)*$"
)
_JUDGE_AFTER = Pattern(rf"[-,( ]*(?:{_OFFICE})(?! del(?:la|l'| c)| di (?!sez))")

# "Comune di", "Tribunale di", "con sede in", "via"
_PLACE_OR_THING = Pattern(
    r"\b(?:(?:comun[ei]|provincia|provinciale|prov\.|regionale|citta'?|tribunale|(?:d'|di )appello"
    r"|grado|c\.?t\.?[pr]\.?|c\.?g\.?t\.?"
    r"|ufficio|entrate|dogane|finanza|sede|sezione|distaccata|staccata|foro|repubblica|prefettura|questura|commercio"
    r"|territoriale|territorio|direzione|giudice|porto|aeroporto|universita|ospedale|agenzia|commissione|tributaria"
    r"|compagnia|tenenza|filiale|stabilimento|catasto|d\.?p\.?|i+) d(?:i|el|ella)"
    r"|(?:nat[oaie]|resident[ei]|residenza|sit[oaie]|ubicat[oaie]|sede|domiciliat[oaie]) ad?"
    r"|\d{5}|in|via|viale|piazza|piazzale|corso|largo|vicolo|san|santa|sant'|regione"
    r"|ospedale|istituto|fondazione|universita|liceo|scuola|teatro|aeroporto|parrocchia)$"
)
# "C-255/02, Halifax", "Corte EDU, 12 luglio 2001, Ferrazzini", "Ferrazzini c. Italia"
_CASE_BEFORE = Pattern(
    r"(?:\b[ct] ?- ?\d+/\d\d(?: p)?|\b(?:c?edu|cgue|giustizia(?: ue)?)\b[^a-z]*(?:[a-z]+ \d{4})?,)[ ,(\"«“]*$"
)
_CASE_AFTER = Pattern(
    r"[\"»”]?(?:e a(?:\.|ltri) ?)?(?:c[./] ?(?!f\b|p\b|c\b)[a-z]{3}|(?:contro|vs?\.) ?italia"
    r"|[,( ]*(?:causa )?[ct] ?- ?\d+/\d\d)"
)
# "la sentenza Halifax del 2006", but not "avverso la sentenza Neri ha proposto appello"
_DECISION = Pattern(r"\b(?:sentenz[ae]|sent\.|caus[ae]|caso|pronuncia|arresto)[ \"«“]*$")
_DECISION_GOES_ON = Pattern(r"[\"»”.;)]|$|[,( ]*(?:del(?:l')? ?\d|della corte|cit\b|punt[oi]\b|par\b|§|n\. ?\d|\d)")


def is_judge(before: str, folded: str, end: int) -> bool:
    """Or another officer of the court. An office after the name counts on the same line: "ROSSI MARIO, Presidente"."""
    has_office = _JUDGE_BEFORE.search(before[-60:]) or _JUDGE_AFTER.match(folded[end : end + 80].partition("\n")[0])
    return bool(has_office) and not is_private_title(before)


def is_described(before: str, after: str) -> bool:
    """As only a person is, or as a party that has no article before it."""
    return bool(_DESCRIBED.match(after) or (_ACTS_AS_A_PARTY.match(after) and not _ARTICLE_OF_A_FIRM.search(before)))


def is_no_person(before: str, after: str) -> bool:
    """A town, a street, an institution or a cited case."""
    is_case = _CASE_BEFORE.search(before) or _CASE_AFTER.match(after)
    return bool(
        is_case or _PLACE_OR_THING.search(before[-40:]) or (_DECISION.search(before) and _DECISION_GOES_ON.match(after))
    )
