"""The numbered list of a judgment's sources, from which a model picks its references."""

from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from pydantic import BaseModel

from judgments_dagster.citations import Citation, Provision, Source
from judgments_dagster.citations.model import GENERIC_TYPES, Speaker
from judgments_dagster.issues import Cited, ReferenceType

# In order of precedence: a source is the court's if any mention of it is.
_SPEAKERS: dict[Speaker | None, str] = {
    "court": " [giudice]",
    "lower_court": " [giudice precedente]",
    "party": " [parte]",
    None: "",
}
# A budget law is one article of a thousand commi, each a rule of its own.
_FIRST_COMMA_OF_ITS_OWN = 30
_MOST_COMMI = 5  # "commi da 937 a 959" is offered as its article


class MenuItem(BaseModel, frozen=True):
    type: ReferenceType
    ref: str
    cited: Cited | None = None
    cited_by: Speaker | None = None


class Entry(NamedTuple):
    source: Source
    provision: Provision
    section: str | None
    type: ReferenceType
    cited_by: Speaker | None

    @property
    def meaning(self) -> str:
        return repr((*filter(None, self.source), self.provision, self.cited_by))


def menu_of(entries: list[Entry]) -> list[MenuItem]:
    return list({item.ref: item for item in map(_item, entries)}.values())


def menu_entries(citations: list[Citation]) -> list[Entry]:
    """One for each article or decision, however often and however precisely it is cited."""
    articles: dict[tuple[Source, Provision], list[Citation]] = {}
    for citation in citations:
        source = citation.source
        if citation.role == "authority" and (source.type not in GENERIC_TYPES or source.number):
            source = source._replace(date=None) if source.number else source
            articles.setdefault((source, () if citation.kind == "case_law" else citation.provision[:1]), []).append(
                citation
            )
    with_article = {source for source, article in articles if article}
    return [
        _entry(source, mentions)
        for (source, article), cited in articles.items()
        if article or source not in with_article
        for mentions in _rules_in(cited)
    ]


def menu_lines(menu: list[MenuItem]) -> str:
    return "\n".join(f"{place} {item.ref}{_SPEAKERS[item.cited_by]}" for place, item in enumerate(menu, 1)) or "nessuna"


def _rules_in(mentions: list[Citation]) -> list[list[Citation]]:
    if len(mentions) == 1:
        return [mentions]
    commi: dict[Provision, list[Citation]] = {}
    for mention in mentions:
        comma = dict(mention.provision[1:2]).get("comma", "")
        if comma.isdecimal() and int(comma) >= _FIRST_COMMA_OF_ITS_OWN:
            commi.setdefault(mention.provision[:2], []).append(mention)
    return list(commi.values()) if 1 < len(commi) <= _MOST_COMMI else [mentions]


def _entry(source: Source, mentions: list[Citation]) -> Entry:
    first = mentions[0]
    if len(mentions) == 1:
        return Entry(source, first.provision, first.section, first.kind, first.cited_by)
    speakers = {mention.cited_by for mention in mentions}
    speaker = next(speaker for speaker in _SPEAKERS if speaker in speakers)
    provisions = {mention.provision for mention in mentions if mention.cited_by == speaker}
    # As precise as its mentions agree to be. "art. 60" beside "art. 60, comma 1" does not disagree.
    fullest = [one for one in provisions if not any(other[: len(one)] == one != other for other in provisions)]
    agreed = takewhile(lambda steps: len(set(steps)) == 1, zip(*fullest, strict=False))
    section = next(filter(None, (mention.section for mention in mentions)), None)
    return Entry(source, tuple(steps[0] for steps in agreed), section, first.kind, speaker)


@lru_cache(maxsize=8192)  # a corpus cites the same few thousand sources again and again
def _item(entry: Entry) -> MenuItem:
    cited = Cited.of(entry.source, entry.provision, entry.section)
    return MenuItem(type=entry.type, ref=str(cited), cited=cited, cited_by=entry.cited_by)
