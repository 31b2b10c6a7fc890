"""Completes citations from their context: "del citato decreto", a bare article, a court named earlier."""

from collections import defaultdict
from dataclasses import replace

from judgments_dagster.citations.acts import GLOSS, Act
from judgments_dagster.citations.case_law import Decisions
from judgments_dagster.citations.citation import Citation
from judgments_dagster.citations.legislation import Mention
from judgments_dagster.citations.model import Source
from judgments_dagster.citations.numbering import pattern
from judgments_dagster.citations.roles import mark_roles
from judgments_dagster.citations.shared_names import settle_shared_names
from judgments_dagster.citations.tables import PLACE_NAMES, SOURCE_TYPES

_ACT_REACH = 300  # characters after an act in which a bare article is taken as its own
_COURT_REACH = 250
_HEADING_REACH = 400  # the court named this early is the one that speaks as "questa Corte"
_CONTINUES_BEFORE = pattern(
    r"(?:success|preced|seguent|citat|medesim|stess|dett|richiamat|menzionat)[oaie]\w{0,4}\s+(?:l')?$|cit\.\s*$|suo\s+$"
)
_CONTINUES_AFTER = pattern(
    r"[\s,]*+(?:cit\b|citat|(?:sopra|su|già)\s?(?:citat|richiamat)|anzidett|predett|in\s+(?:esame|parola))"
)
_OF_THAT_ARTICLE = pattern(
    r"[\s,]*+del(?:lo)?\s++(?:stesso|medesimo|citato|predetto|suddetto)\s++articolo(?![\s.]*+\d)"
)
_CONVERTED = pattern(r"[\s,(]*+(?:come\s++)?conv[a-z\s,.]{0,50}")
_SENTENCE_BREAK = pattern(r"[a-z)]{5}\.\s|\n\s*\n")
_REVENUE_AGENCY = pattern(r"agenzia(?!\s+del(?:le\s+dogane|\s+territorio))|\bade\b")
_REGION = pattern(r"\bregione\b(?:\s+del(?:la)?\b)?")
_LEADING_DIGITS = pattern(r"\d*")
GENERIC_TYPES = ("act", "decree", "other_document")


def resolve(text: str, phrases: list[Mention | Decisions]) -> list[Citation]:
    decisions = _resolve_decisions(text, [phrase for phrase in phrases if isinstance(phrase, Decisions)])
    mentions = [phrase for phrase in phrases if isinstance(phrase, Mention)]
    settle_shared_names(text, mentions)
    acts = _ActContext(text, mentions).resolve()
    return sorted(acts + decisions, key=lambda citation: citation.phrase)


def _resolve_decisions(text: str, phrases: list[Decisions]) -> list[Citation]:
    citations = [citation for phrase in phrases for citation in phrase.citations]
    mark_roles(text, citations)
    named: Decisions | None = None
    heading = next(
        (phrase.court for phrase in phrases if phrase.court and phrase.start < _HEADING_REACH and not phrase.citations),
        None,
    )
    for phrase in phrases:
        if (
            not phrase.court
            and heading
            and heading.type == "cass"
            and "questa corte" in text[max(0, phrase.start - 60) : phrase.end]
        ):
            phrase.assign(heading, from_context=True)
            phrase.court = heading
        if phrase.court:
            named = phrase
        elif named and named.court and phrase.citations[0].role == "authority" and _within_reach(text, named, phrase):
            phrase.assign(named.court, from_context=True)
            phrase.court, named = named.court, phrase
    # "la sentenza n. 8967/2020", when the text says elsewhere whose it is.
    known: dict[tuple[str | None, int | None], set[Source]] = defaultdict(set)
    for citation in citations:
        if _names_its_court(citation.source):
            known[citation.source.number, citation.source.year].add(citation.source._replace(date=None))
    for citation in citations:
        source = citation.source
        if (
            not _names_its_court(source)
            and citation.role != "own_number"
            and len(same := known[source.number, source.year]) == 1
        ):
            citation.source, citation.from_context = next(iter(same))._replace(date=source.date), True
    return citations


def _names_its_court(source: Source) -> bool:
    stem = SOURCE_TYPES[source.type].stem
    return bool(stem and (source.body or "{body}" not in stem))


def _within_reach(text: str, named: Decisions, phrase: Decisions) -> bool:
    assert named.court
    distance = phrase.start - named.end
    if phrase.opens_with_section and named.court.type == "cass":
        return distance < 8 * _COURT_REACH
    reach = _COURT_REACH if named.court.type in ("cass", "cost") else _COURT_REACH // 4
    return distance < reach and not _SENTENCE_BREAK.search(text, named.end, phrase.start)


class _ActContext:
    """Remembers the acts named so far, and what the whole text cites in full."""

    def __init__(self, text: str, mentions: list[Mention]) -> None:
        self.text, self.mentions = text, mentions
        self.last: tuple[Source, int] | None = None
        self.last_of_family: dict[str, Source] = {}
        self.last_with_article: dict[str, Source | None] = {}
        self.glossed: dict[Source, Source] = {}
        self.with_article: dict[str, set[Source]] = defaultdict(set)
        self.with_number: dict[tuple[str, str | None], set[Source]] = defaultdict(set)
        for mention in mentions:
            if mention.act and _is_complete(source := mention.act.source):
                source = source._replace(date=None) if source.number else source
                self.with_number[source.type, source.number].add(source)
                self.with_number[mention.act.family or "act", source.number].add(source)
                for article in _articles(mention):
                    self.with_article[article].add(source)

    def resolve(self) -> list[Citation]:
        citations = []
        for mention in self.mentions:
            act = mention.act
            if self._is_gloss(mention):
                continue
            if decree := self._converted_decree(mention):
                citations += Mention(act).citations(act.source) if act else []
                citations += Mention(None, mention.members).citations(decree, from_context=True)
                self._remember(decree, mention)
                continue
            if act and _is_complete(act.source):
                source, inferred = self.glossed.get(act.source, act.source) if act.by_initials else act.source, None
            elif act:
                inferred = self._complete(act, mention)
                source = inferred or act.source
            elif not _articles(mention):
                # Otherwise it is "il comma 2" alone, or an exhibit: "allegato 3".
                if citations and citations[-1].article and _OF_THAT_ARTICLE.match(self.text, mention.end):
                    citations += _within_article(mention, citations[-1])
                continue
            else:
                inferred = None if mention.foreign else self._act_of_bare_article(mention)
                source = inferred or Source("other_document" if mention.foreign else "act")
            citations += mention.citations(source, from_context=inferred is not None)
            if SOURCE_TYPES[source.type].kind == "legislation":
                self._remember(source, mention)
        return citations

    def _is_gloss(self, mention: Mention) -> bool:
        """The bracket in "d.lgs. 152/2006 (TUA)" is no second citation, and says what the initials mean here."""
        act = mention.act
        if not (act and self.last) or mention.members or not GLOSS.fullmatch(self.text, self.last[1], act.start):
            return False
        if act.by_initials and not act.shared_name:
            self.glossed[act.source] = self.last[0]
        return act.by_initials or act.source._replace(date=None) == self.last[0]._replace(date=None)

    def _converted_decree(self, mention: Mention) -> Source | None:
        """In "d.l. 78/2010, conv. in l. 122/2010, art. 29" the article is the decree's: the law has only an art. 1."""
        act, articles = mention.act, _articles(mention)
        if not (act and self.last and articles) or "1" in articles or mention.members[0].start < act.start:
            return None
        decree, end = self.last
        is_converted = (decree.type, act.source.type) == ("dl", "legge") and _CONVERTED.fullmatch(
            self.text, end, act.start
        )
        return decree if is_converted else None

    def _remember(self, source: Source, mention: Mention) -> None:
        complete = _is_complete(source)
        if mention.act or mention.foreign:
            self.last_with_article |= dict.fromkeys(_articles(mention), source if complete else None)
        if not complete:
            self.last = None
            return
        self.last = source, mention.end
        for family in (source.type, SOURCE_TYPES[source.type].family, mention.act.family if mention.act else ""):
            self.last_of_family[family] = source

    def _complete(self, act: Act, mention: Mention) -> Source | None:
        source = act.source
        if act.shared_name:
            return None
        type_ = SOURCE_TYPES[source.type]
        if type_.scheme == "practice" and source.number and source.year:
            near = _REVENUE_AGENCY.search(self.text, max(0, act.start - 120), act.end + 40)
            if near:
                return source._replace(body="AE")
        if source.type == "legge_regionale" and source.year:
            named = [*_REGION.finditer(self.text, max(0, act.start - 150), act.start)]
            if named and (place := PLACE_NAMES.match(self.text, named[-1].end())):
                return source._replace(body=place[0].region)
        family = act.family if source.type in GENERIC_TYPES else source.type
        if source.number:
            # "d.P.R. 602 cit.", "decreto n. 546 del 1992"
            same = [
                known for known in self.with_number[family or "act", source.number] if source.year in (None, known.year)
            ]
            if not same and source.type == "act" and source.year:
                same = [known for known in self.with_number["decree", source.number] if source.year == known.year]
            return same[0] if len(same) == 1 else None
        if source.date or source.year:
            return None
        same_article = next(filter(None, map(self.last_with_article.get, _articles(mention))), None)
        if source.annex:
            return same_article if same_article and same_article.annex == source.annex else None
        if not act.said_before and self.text[act.end : act.end + 2].strip().isalpha():
            return None  # "la legge sulla contabilità": a description, not a reference back
        if same_article and family in (same_article.type, SOURCE_TYPES[same_article.type].family):
            return same_article
        return self.last_of_family.get(family or "consolidated")

    def _act_of_bare_article(self, mention: Mention) -> Source | None:
        article, start = _articles(mention)[0], mention.members[0].start
        near = self.last and start - self.last[1] < _ACT_REACH
        if article in self.last_with_article:
            return self.last_with_article[article]
        before = _CONTINUES_BEFORE.search(self.text, max(0, start - 18), start)
        is_next = before and before[0].startswith(("success", "preced", "seguent", "suo"))
        if len(elsewhere := self.with_article[article]) == 1 and not (near and is_next):
            return next(iter(elsewhere))
        continues = before or _CONTINUES_AFTER.match(self.text, mention.end)
        if self.last and (near or continues) and _can_hold(self.last[0], article):
            return self.last[0]
        return None


def _is_complete(source: Source) -> bool:
    type_ = SOURCE_TYPES[source.type]
    if type_.scheme == "whole":
        return True
    if source.type in GENERIC_TYPES or (not source.body and (type_.scheme == "practice" or "{body}" in type_.stem)):
        return False
    return bool((source.number and source.year) or source.date)


def _articles(mention: Mention) -> list[str]:
    return [value for member in mention.members for level, value in member.provision if level == "art"]


def _within_article(mention: Mention, cited: Citation) -> list[Citation]:
    members = [replace(member, provision=cited.provision[:1] + member.provision) for member in mention.members]
    return Mention(None, members).citations(cited.source, from_context=True)


def _can_hold(source: Source, article: str) -> bool:
    """Only the codes run to many hundreds of articles."""
    number = _LEADING_DIGITS.match(article)
    return bool(source.annex) or (number is not None and int(number[0] or 0) < 400)
