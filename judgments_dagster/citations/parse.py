"""Walks a text from one possible citation to the next, and parses each phrase."""

from collections.abc import Iterator

from judgments_dagster.citations.acts import parse_act, parse_numbering
from judgments_dagster.citations.case_law import Decisions, parse_decisions
from judgments_dagster.citations.legislation import Mention, parse_from_act, parse_from_provision
from judgments_dagster.citations.numbering import pattern
from judgments_dagster.citations.provisions import ordinal_before, parse_articles_without_keyword
from judgments_dagster.citations.scan import FIRST_WORD, GLUED, OPENINGS, Opening
from judgments_dagster.citations.tables import SOURCE_TYPES

_ARTICLE_BEFORE = pattern(r"(?:^\s*|\bex\s+)(\d{1,3}(?:[ -]?[a-z]{3,9})?)\s+del(?:la)?\s+$")
_SAID_BEFORE = pattern(r"(?:citat|medesim|stess|dett|richiamat|menzionat)[oa]\s+$")
_EU_DECISION = pattern(r"decisione(?:[\w\s,.]{0,50}?\d/\d{1,4}/(?:cee?|ue)\b|\s+(?:di\s+esecuzione\s+)?\((?:ce|ue)\))")
# Names that are also words: "su cui", "la tua lettera", "cm. 30", "la cassazione della sentenza".
_ORDINARY_WORD = pattern(
    r"(?:su|[cr]\.?\s?m)\b(?![\s,.]*+(?:n\.?\s*+)?\d++(?:/[\de]|\s+del\b))|tua\s+[a-z]"
    r"|cassazione\s++(?:della|di\s+(?:tale|detta))\s++(?:sentenza|decisione|pronuncia)"
)
_EU_NUMBER = pattern(r"\d+/\d|\(")


def parse_phrases(text: str) -> Iterator[Mention | Decisions]:
    """The phrases of a folded text, in order."""
    padded, position = " " + text, 0
    while found := FIRST_WORD.search(padded, position):
        glued = GLUED.get(found[1], 0)
        start, word = found.start() + glued, found[1][glued:]
        skip = _continues_initials(text, start, word) or _ORDINARY_WORD.match(text, start)
        phrases = [] if skip else _parse_at(text, start, word, position)
        yield from phrases
        position = max(start + len(word), phrases[-1].end if phrases else 0)


def _continues_initials(text: str, start: int, word: str) -> bool:
    """The "l." of "s.r.l." opens no law."""
    return (
        len(word) == 1
        and start >= 2
        and text[start - 1] == "."
        and text[start - 2].isalpha()
        and not text[max(start - 3, 0) : start - 2].isalpha()
    )


def _parse_at(text: str, start: int, word: str, unread_from: int) -> list[Mention] | list[Decisions]:
    for opening in OPENINGS[word]:
        if opening is Opening.PROVISION:
            first = ordinal_before(text, start, unread_from) if word.startswith("comm") else start
            if mentions := parse_from_provision(text, first):
                return mentions
        elif opening is Opening.ACT:
            if mentions := _parse_act_at(text, start, word, unread_from):
                return mentions
        elif (decisions := parse_decisions(text, start)).court or decisions.citations:
            return [decisions]
    return []


def _parse_act_at(text: str, start: int, word: str, unread_from: int) -> list[Mention]:
    if word == "decisione":
        number = _EU_DECISION.match(text, start) and _EU_NUMBER.search(text, start)
        act = parse_numbering(text, SOURCE_TYPES["decisione_ue"], start, number.start()) if number else None
    else:
        act = parse_act(text, start)
    if not act:
        return []
    if not act.source.year:
        act.said_before |= bool(_SAID_BEFORE.search(text, max(0, start - 14), start))
    elif start - unread_from > 4 and (article := _ARTICLE_BEFORE.search(text, max(unread_from, start - 28), start)):
        return [Mention(act, parse_articles_without_keyword(text, article.start(1)))]
    mentions = parse_from_act(text, act)
    return mentions if act.stands_alone or mentions[0].members else []
