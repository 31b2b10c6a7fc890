"""The tax courts that publish on the Ministry's portal, and the Cassazione."""

from typing import NamedTuple

from judgments_dagster.citations.tables import PLACES


class Court(NamedTuple):
    code: str  # the portal's, whose letter does not give the degree, or "Cassazione"
    degree: int
    place: str

    @property
    def name(self) -> str:
        return self.place if self == CASSAZIONE else f"{self.place} CGT{self.degree}"


CASSAZIONE = Court("Cassazione", 3, "Cassazione")
COURTS = {
    place.portal_code: Court(place.portal_code, 2 if place.is_region else 1, place.name)
    for place in PLACES.values()
    if place.portal_code
} | {CASSAZIONE.code: CASSAZIONE}
