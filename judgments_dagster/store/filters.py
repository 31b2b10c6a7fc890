"""The filters that search, the network and the exports share."""

from typing import Any, NamedTuple, TypedDict

from judgments_dagster.documents.courts import COURTS
from judgments_dagster.documents.sides import SIDES
from judgments_dagster.errors import JudgmentsError
from judgments_dagster.store.database import Store
from judgments_dagster.text.folding import name_key

OF_SUBJECT = "j.name in (select name from portal_metadata where strpos(lower(subject), lower(:subject)) > 0)"


class FilterOptions(TypedDict, total=False):
    """The fields of `Filters`, as keywords."""

    year: int | None
    court: str | None
    degree: int | None
    outcome: str | None
    subject: str | None
    extractor: str | None


class Filters(NamedTuple):
    year: int | None = None
    court: str | None = None  # a portal code, or a place
    degree: int | None = None
    outcome: str | None = None  # whom the issue favours
    subject: str | None = None  # part of the subject in the portal's metadata
    extractor: str | None = None  # whose issues, in place of the current ones

    def condition(self, issues: str | None = None) -> str:
        """SQL on `judgments j` and on `extractions e` or the named table of issues. It takes `parameters`."""
        extraction = f"{issues}.extraction_id" if issues else "e.id"
        conditions = {
            "e.is_current": not self.extractor and not issues,
            f"not exists (select from extractions where id = {extraction} and not is_current)": (
                not self.extractor and issues
            ),
            f"{extraction} in (select id from extractions where extractor = :extractor)": self.extractor,
            "j.year = :year": self.year,
            "j.court = any(:courts)": self.court,
            "j.degree = :degree": self.degree,
            f"{issues}.in_favour_of = :outcome": issues and self.outcome,
            OF_SUBJECT: self.subject,
        }
        return " and ".join(sql for sql, value in conditions.items() if value)

    def restrict(self, table: str, alias: str) -> str:
        """SQL from `from` to the end of `where`, for a table with rows for each issue."""
        join = f"join judgments j on j.id = {alias}.judgment_id" if any(self) else ""
        return f"{table} {alias} {join} where {self.condition(alias)}"

    @property
    def parameters(self) -> dict[str, Any]:
        if self.outcome and self.outcome not in SIDES:
            raise JudgmentsError(f"The outcome must be one of {', '.join(SIDES)}, not {self.outcome}")
        return self._asdict() | {"courts": _court_codes(self.court) if self.court else None}


def checked_filters(store: Store, options: FilterOptions) -> Filters:
    """Refuses a mistyped filter before anything is written, where it would otherwise just match nothing."""
    filters = Filters(**options)
    parameters = filters.parameters
    if filters.extractor and not store.query(
        "select 1 from extractions where extractor = :extractor limit 1", **parameters
    ):
        known = ", ".join(row.extractor for row in store.query("select distinct extractor from extractions order by 1"))
        raise JudgmentsError(f"No extractor is known as {filters.extractor}. This store has: {known or 'none yet'}.")
    return filters


def _court_codes(written: str) -> list[str]:
    wanted = name_key(written)
    codes = [court.code for court in COURTS.values() if wanted in map(name_key, (court.code, court.place, court.name))]
    if not codes:
        raise JudgmentsError(
            f"No tax court is known as {written}. Give a place, such as Napoli or Campania, a code, such as V10, "
            "or Cassazione."
        )
    return codes
