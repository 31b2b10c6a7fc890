"""`network`: questions about the citation network."""

from typing import Annotated

import typer

from judgments_dagster.cli.options import Court, Degree, Limit, Outcome, Subject, Year
from judgments_dagster.cli.output import AsJson, print_rows

app = typer.Typer(help="The sources that issues rely on. Every count is of issues.")


@app.command()
def top(
    together: Annotated[bool, typer.Option("--together", help="Pairs of sources cited in the same issue.")] = False,
    year: Year = None,
    court: Court = None,
    degree: Degree = None,
    outcome: Outcome = None,
    subject: Subject = None,
    limit: Limit = 20,
    as_json: AsJson = False,
) -> None:
    """The most cited sources, and how often each side won."""
    from judgments_dagster.network import queries as network
    from judgments_dagster.settings import load_settings
    from judgments_dagster.store.database import open_store
    from judgments_dagster.store.filters import Filters

    query = network.most_cited_together if together else network.most_cited
    with open_store(load_settings()) as store:
        rows = query(store, Filters(year, court, degree, outcome, subject), limit)
    print_rows((row._asdict() for row in rows), as_json=as_json, title="Most cited", hidden=("source", "other_source"))


@app.command()
def source(
    citation: Annotated[
        list[str], typer.Argument(help="A citation in any spelling, an identifier or a principle.", show_default=False)
    ],
    court: Court = None,
    degree: Degree = None,
    subject: Subject = None,
    limit: Limit = 10,
    as_json: AsJson = False,
) -> None:
    """One source: its use by year, who won, and the sources cited with it."""
    from judgments_dagster.network import queries as network
    from judgments_dagster.settings import load_settings
    from judgments_dagster.store.database import open_store
    from judgments_dagster.store.filters import Filters

    filters = Filters(court=court, degree=degree, subject=subject)
    with open_store(load_settings()) as store:
        found = network.find_source(store, " ".join(citation))
        years, neighbours = (
            network.use_by_year(store, found.source, filters),
            network.cited_with(store, found.source, filters, limit),
        )
    by_year = [
        {"source": found.source, **row._asdict(), "taxpayer_won_percent": round(100 * row.taxpayer_won / row.issues, 1)}
        for row in years
    ]
    print_rows(by_year, as_json=as_json, title=found.label, hidden=("source",))
    cited_with = [
        {"source": found.source, "cited_with": row.source, "label": row.label, "issues": row.issues}
        for row in neighbours
    ]
    print_rows(cited_with, as_json=as_json, title="Cited with", hidden=("source", "cited_with"))
