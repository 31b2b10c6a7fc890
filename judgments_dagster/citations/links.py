"""The address of a source's official text. A wrong one opens another article without an error, so doubt gives less."""

import re
from collections import defaultdict
from datetime import date

from judgments_dagster.citations.consolidated import CONSOLIDATED_ACTS, undated
from judgments_dagster.citations.identify import identify
from judgments_dagster.citations.model import Provision, Source
from judgments_dagster.citations.tables import NAMED_ACTS, rows

_SUFFIX_NUMBER = re.compile(r"(?<=[a-z])(?=\d)")  # where "19bis1" takes a dot
_CIVIL_CODE = Source("rd", "262", 1942)
_LAST_PRELIMINARY_ARTICLE = 31  # the preleggi are the first annex of that decree, and the code the second


def _annexes() -> dict[Source, set[str]]:
    """The acts that only approve a text annexed to them, whose articles are the ones that lawyers mean."""
    annexes = defaultdict(set, {act.source: {"1"} for act in CONSOLIDATED_ACTS})
    for type_, year, number, annex in rows("annexed_acts"):
        annexes[Source(type_, number, int(year))].add(annex)
    for act in NAMED_ACTS:
        if act.source.annex:
            annexes[undated(act.source)].add(act.source.annex)
    return dict(annexes)


_ANNEXES = _annexes()


def link(source: Source, provision: Provision = (), in_force_on: date | None = None) -> str | None:
    """Give `in_force_on`, the judgment's date, or Normattiva shows no text for an act repealed since."""
    if not (identifier := identify(source)):
        return None
    if identifier.startswith("CELEX:"):
        return f"https://eur-lex.europa.eu/legal-content/IT/TXT/?uri={identifier}"
    if source.type == "cost":
        return f"https://www.cortecostituzionale.it/scheda-pronuncia/{source.year}/{source.number}"
    # Normattiva has no regional laws, and files a ministerial decree under its ministry, which is not known here.
    is_numbered = source.number or source.type == "costituzione"
    if not (identifier.startswith("urn:nir:") and is_numbered) or source.body or source.type == "dm":
        return None
    urn = _normattiva_urn(source, dict(provision[:1]).get("art"))
    return f"https://www.normattiva.it/uri-res/N2Ls?{urn}" + (f"!vig={in_force_on}" if in_force_on else "")


def _normattiva_urn(source: Source, article: str | None) -> str:
    act, annex = undated(source), source.annex
    urn = (identify(act) or "").replace("presidente.consiglio.ministri", "presidenza.consiglio.ministri")
    known = _ANNEXES.get(act, set())
    if not annex and len(known) == 1:
        (annex,) = known
    elif not annex and act == _CIVIL_CODE and article and int(re.split(r"\D", article)[0]) > _LAST_PRELIMINARY_ARTICLE:
        annex = "2"
    if (annex or known) and annex not in known:
        return urn  # Normattiva counts a Tariffa or an "allegato A" in its own way.
    return urn + (f":{annex}" if annex else "") + (f"~art{_SUFFIX_NUMBER.sub('.', article)}" if article else "")
