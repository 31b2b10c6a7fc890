"""Act types, courts, named acts, issuers and places, loaded from the CSV files beside this one.

The `spellings` columns use the notation of `lexicon.expand`.
"""

import csv
from importlib.resources import files
from typing import NamedTuple, cast

from judgments_dagster.citations.model import Kind, Source
from judgments_dagster.text.folding import fold
from judgments_dagster.text.lexicon import Lexicon


class SourceType(NamedTuple):
    key: str
    kind: Kind
    family: str  # what "the said decree" can mean, or the degree that a court kept through its change of name
    scheme: str  # how identifiers are built; empty where there are none
    stem: str
    label: str
    spellings: str


class NamedAct(NamedTuple):
    source: Source
    label: str  # set where lawyers never use the number
    family: str
    alone: bool  # whether the name cites the act even with no article before it
    spellings: str


class Place(NamedTuple):
    code: str
    region: str
    name: str
    portal_code: str  # of the tax court that sits there
    other_spellings: str

    @property
    def is_region(self) -> bool:
        return self.code == self.region


class Issuer(NamedTuple):
    key: str
    label: str
    series: str
    spellings: str


def rows(table: str) -> list[list[str]]:
    return list(csv.reader(files(__name__).joinpath(f"{table}.csv").read_text("utf-8").splitlines()))[1:]


SOURCE_TYPES = {key: SourceType(key, cast(Kind, kind), *rest) for key, kind, *rest in rows("source_types")}
NAMED_ACTS = [
    NamedAct(
        Source(key, number or None, int(year) if year else None, annex=annex or None), label, family, bool(alone), names
    )
    for key, year, number, annex, label, family, alone, names in rows("named_acts")
]
PLACES = {row[0]: Place(*row) for row in rows("places")}
ISSUERS = {row[0]: Issuer(*row) for row in rows("issuers")}
BUDGET_LAWS = {int(year): Source("legge", number, int(year) - 1) for year, number in rows("budget_laws")}

ACT_NAMES = Lexicon[SourceType | NamedAct](
    [(act.spellings, act) for act in NAMED_ACTS]
    + [(type_.spellings, type_) for type_ in SOURCE_TYPES.values() if type_.kind != "case_law"]
)
COURT_NAMES = Lexicon((type_.spellings, type_) for type_ in SOURCE_TYPES.values() if type_.kind == "case_law")
PLACE_NAMES = Lexicon(
    (fold(place.name).replace("'", " ") + ";" + place.other_spellings, place) for place in PLACES.values()
)
ISSUER_NAMES = Lexicon((issuer.spellings, issuer) for issuer in ISSUERS.values())
# A treaty against double taxation is cited as the law that ratified it.
TREATY_PARTNERS = Lexicon((names, Source("legge", number, int(year))) for names, year, number in rows("tax_treaties"))
