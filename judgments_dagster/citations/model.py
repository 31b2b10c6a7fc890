"""The parts of a citation."""

from typing import Literal, NamedTuple

Kind = Literal["legislation", "case_law", "administrative_practice"]
Role = Literal["authority", "own_number", "appealed_decision"]
Speaker = Literal["court", "party", "lower_court"]

# The source types that say only that some act or document is meant.
GENERIC_TYPES = ("act", "decree", "other_document")
UNITED_SECTIONS = "U"
EU_ORDER = "CO"  # the `series` of an order of an EU court

# From the outside in: (("art", "7"), ("comma", "1"), ("let", "c")).
Provision = tuple[tuple[str, str], ...]


class Source(NamedTuple):
    """An act, a decision or a circular, with as many of its parts as the text gives."""

    type: str  # a key of tables/source_types.csv
    number: str | None = None
    year: int | None = None
    date: str | None = None  # ISO 8601
    body: str | None = None  # the province or region of a court or a regional law, or a circular's issuer
    annex: str | None = None
    series: str | None = None  # "PEN" for a criminal decision, EU_ORDER, "E" in "risoluzione 58/E"
