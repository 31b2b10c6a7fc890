"""The tax courts that publish on the Ministry's portal."""

from typing import NamedTuple

from judgments_dagster.citations.tables import PLACES


class TaxCourt(NamedTuple):
    code: str  # the portal's; its letter does not give the degree
    degree: int
    place: str

    @property
    def name(self) -> str:
        return f"{self.place} CGT{self.degree}"


COURTS = {
    place.portal_code: TaxCourt(place.portal_code, 2 if place.is_region else 1, place.name)
    for place in PLACES.values()
    if place.portal_code
}
