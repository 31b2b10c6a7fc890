"""The names of the partitions: a court as a person would look for it, and a year."""

from datetime import date

from judgments_dagster.documents.courts import COURTS
from judgments_dagster.documents.identity import Identity

FIRST_YEAR = 1996
OTHER_COURT, OTHER_YEAR = "Other court", "Other year"
COURT_KEYS = [*sorted(court.name for court in COURTS.values()), OTHER_COURT]
YEAR_KEYS = [*map(str, range(FIRST_YEAR, date.today().year + 2)), OTHER_YEAR]


def partition_of(identity: Identity) -> str:
    court = COURTS[identity.court].name if identity.court else OTHER_COURT
    return f"{court}|{identity.year if str(identity.year) in YEAR_KEYS else OTHER_YEAR}"
