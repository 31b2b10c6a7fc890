"""Where the parser could not read the source: looks for a claim's own parts close together in the text."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from judgments_dagster.citations import Citation, Source
from judgments_dagster.citations.case_law import Decisions
from judgments_dagster.citations.numbering import DATE, pattern, read_date
from judgments_dagster.citations.parse import parse_phrases
from judgments_dagster.citations.provisions import LATIN_SUFFIX
from judgments_dagster.citations.tables import ACT_NAMES, COURT_NAMES, SOURCE_TYPES, SourceType
from judgments_dagster.text.folding import fold, unaccent
from judgments_dagster.text.lexicon import expand
from judgments_dagster.verification.evidence import Evidence, Span
from judgments_dagster.verification.wording import STOP_WORDS

_NAME_REACH = 60  # characters from a type's name to its number
_ARTICLE_REACH = 100
_COURT_REACH = 1200
_OTHER_NUMBERED_THING = pattern(
    r"(?:avvis[oi]|cartell[ae]|ricors[oi]|appell[oi]|r\.?\s?g\.?\s?[ra]?|prot|fattur[ae]|atto|pvc|verbale"
    r"|dispositivo|ingiunzione"
    r"|intimazione|istanza|procedimento|modello|ruolo)\b[^;()]{0,30}$"
)
_DATE = pattern(rf"(?<!\d){DATE}")
_ARTICLE = pattern(rf"\bar?t[a-z]{{0,6}}\W{{0,4}}(\d++)(?:\W{{0,3}}({LATIN_SUFFIX})\b)?")
_WORD = pattern(r"[a-z]+|\d+")


def find_garbled_act(claim: Citation, evidence: Evidence) -> Span | None:
    for span in _numberings(claim.source, evidence):
        if named := _type_before(SOURCE_TYPES[claim.source.type], evidence, span[0]):
            span = named, span[1]
            if found := find_article(claim.article, evidence, span) if claim.article else span:
                return found
    return None


def find_garbled_decision(source: Source, evidence: Evidence) -> Span | None:
    for span in _numberings(source, evidence):
        named = _type_before(SOURCE_TYPES[source.type], evidence, span[0])
        if named is not None and (not source.body or names_court(source, evidence, span)):
            return named, span[1]
        # One more member of a list that the parser lost track of.
        before = [c for cited in evidence.decisions.values() for c in cited if 0 < span[0] - c.end < 2 * _NAME_REACH]
        if (
            before
            and (last := max(before, key=lambda cited: cited.end).source).type == source.type
            and last.body == source.body
        ):
            return span
    return None


def find_article(article: str, evidence: Evidence, act: Span) -> Span | None:
    """The article next to the act, where no other act claims it."""
    for found in _ARTICLE.finditer(evidence.folded, max(0, act[0] - _ARTICLE_REACH), act[1] + _ARTICLE_REACH + 12):
        if "".join(found.groups("")) != article or found.start() > act[1] + _ARTICLE_REACH:
            continue
        owners = [cited for cited in evidence.acts if cited.start <= found.start() < cited.end]
        # "del d.lqs." reads as some other document, unless it is the very act that was found.
        is_elsewhere = not 0 <= act[0] - found.end() < 25
        if all(c.from_context or not (c.id or (c.source.type == "other_document" and is_elsewhere)) for c in owners):
            return min(found.start(), act[0]), max(found.end(), act[1])
    return None


def find_words(claim: str, evidence: Evidence) -> Span | None:
    """All of an unreadable claim's words and numbers within a few lines: "decreto Cura Italia"."""
    words = [
        word
        for word in _WORD.findall(unaccent(fold(claim)))
        if word not in STOP_WORDS and (len(word) > 1 or word.isdigit())
    ]
    if len(words) < 2 or len(words) > 30:
        return None
    patterns = [re.compile(rf"(?<!\d)0*{word.lstrip('0')}(?!\d)" if word.isdigit() else rf"\b{word}") for word in words]
    reach = 60 + 2 * len(claim)
    for anchor in max(patterns, key=lambda word: len(word.pattern.removeprefix(r"(?<!\d)0*"))).finditer(
        evidence.folded
    ):
        found = [
            word.search(evidence.folded, max(0, anchor.start() - reach), anchor.end() + reach) for word in patterns
        ]
        if all(found):
            return min(match.start() for match in found if match), max(match.end() for match in found if match)
    return None


def names_court(source: Source, evidence: Evidence, span: Span) -> bool:
    around = evidence.folded[max(0, span[0] - _COURT_REACH) : span[1] + _COURT_REACH // 4]
    courts = [phrase.court for phrase in parse_phrases(around) if isinstance(phrase, Decisions) and phrase.court]
    wanted = SOURCE_TYPES[source.type].family or source.type
    return any(
        (SOURCE_TYPES[court.type].family or court.type) == wanted and court.body == source.body for court in courts
    )


def year_is_mistyped(year: int, written: str) -> bool:
    """Whether one digit too many or too few gives the year: "20018", "192"."""
    longer, shorter = sorted((str(year), written), key=len, reverse=True)
    return any(longer[:gap] + longer[gap + 1 :] == shorter for gap in range(len(longer)))


def _numberings(source: Source, evidence: Evidence) -> Iterator[Span]:
    """Where the number stands with its year, or an act's date stands, and is not something else's."""
    text = evidence.folded
    if source.number and source.year:
        number, year = source.number, source.year
        if number not in text:
            return
        reach = 48 if SOURCE_TYPES[source.type].kind == "administrative_practice" else 28  # past the issuer's name
        # A scan may drop the slash or read it as 1 or 7.
        after = (
            rf"(?<!\d)0*{number}(?:[17]?{year}|\s?[^\w\s]\s?(?:\d\d?/)?(?:{year}|{year % 100:02})"
            rf"|\D.{{0,{reach}}}?(?<!\d){year})(?!\d)"
        )
        found = re.finditer(rf"{after}|(?<!\d){year}\D{{1,8}}{number}(?![\d/])", text, re.DOTALL)
        spans = [match.span() for match in found if not _DATE.fullmatch(match[0])]
    elif source.date:
        spans = [match.span() for match in _DATE.finditer(text) if read_date(match)[1] == source.date]
    else:
        return
    for start, end in spans:
        spoken_for = evidence.is_spoken_for(start) or evidence.is_spoken_for(end - 1)
        if not spoken_for and not _OTHER_NUMBERED_THING.search(text, max(0, start - 45), start):
            yield start, end


def _type_before(type_: SourceType, evidence: Evidence, position: int) -> int | None:
    """Where a name of this type starts, or what a scan made of it, if it is the last one before the position."""
    names = {"".join(words) for words in expand(type_.spellings)}
    lexicon = COURT_NAMES if type_.kind == "case_law" else ACT_NAMES
    words = list(_WORD.finditer(evidence.folded, max(0, position - _NAME_REACH), position))
    for index in reversed(range(len(words))):
        start = words[index].start()
        for written in ("".join(word[0] for word in words[index : index + length]) for length in (1, 2, 3)):
            if (written in names and len(written) > 1) or (
                len(written) > 3 and any(_resembles(written, name) for name in names)
            ):
                known = lexicon.match(evidence.folded, start)
                other = (
                    known
                    and isinstance(known[0], SourceType)
                    and known[0].key not in (type_.key, "decree")
                    and known[1] >= words[min(index + 1, len(words) - 1)].end()
                )
                return None if other else start
    return None


def _resembles(written: str, name: str) -> bool:
    return (
        abs(len(written) - len(name)) < 2
        and written[0] == name[0]
        and SequenceMatcher(None, written, name).ratio() >= 0.75
    )
