"""The numbered list of a judgment's sources, from which a model picks its references."""

from itertools import takewhile

from pydantic import BaseModel

from judgments_dagster.citations import Citation, Provision, Source
from judgments_dagster.citations.model import Speaker
from judgments_dagster.citations.resolve import GENERIC_TYPES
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


def menu_of(citations: list[Citation]) -> list[MenuItem]:
    """One entry for each article or decision, however often and however precisely it is cited."""
    articles: dict[tuple[Source, Provision], list[Citation]] = {}
    for citation in citations:
        source = citation.source
        if citation.role == "authority" and (source.type not in GENERIC_TYPES or source.number):
            source = source._replace(date=None) if source.number else source
            articles.setdefault((source, () if citation.kind == "case_law" else citation.provision[:1]), []).append(
                citation
            )
    with_article = {source for source, article in articles if article}
    items = (
        _item(source, mentions)
        for (source, article), cited in articles.items()
        if article or source not in with_article
        for mentions in _rules_in(cited)
    )
    return list({item.ref: item for item in items}.values())


def menu_lines(menu: list[MenuItem]) -> str:
    return "\n".join(f"{place} {item.ref}{_SPEAKERS[item.cited_by]}" for place, item in enumerate(menu, 1)) or "nessuna"


def _rules_in(mentions: list[Citation]) -> list[list[Citation]]:
    commi: dict[Provision, list[Citation]] = {}
    for mention in mentions:
        comma = dict(mention.provision[1:2]).get("comma", "")
        if comma.isdecimal() and int(comma) >= _FIRST_COMMA_OF_ITS_OWN:
            commi.setdefault(mention.provision[:2], []).append(mention)
    return list(commi.values()) if 1 < len(commi) <= _MOST_COMMI else [mentions]


def _item(source: Source, mentions: list[Citation]) -> MenuItem:
    speaker = next(speaker for speaker in _SPEAKERS if any(mention.cited_by == speaker for mention in mentions))
    provisions = [mention.provision for mention in mentions if mention.cited_by == speaker]
    # As precise as its mentions agree to be. "art. 60" beside "art. 60, comma 1" does not disagree.
    fullest = [one for one in provisions if not any(other[: len(one)] == one != other for other in provisions)]
    agreed = takewhile(lambda steps: len(set(steps)) == 1, zip(*fullest, strict=False))
    provision = tuple(steps[0] for steps in agreed)
    section = next(filter(None, (mention.section for mention in mentions)), None)
    cited = Cited.of(source, provision, section)
    return MenuItem(type=mentions[0].kind, ref=str(cited), cited=cited, cited_by=speaker)
