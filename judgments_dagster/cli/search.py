"""`search`."""

import textwrap
from typing import Annotated

import typer

from judgments_dagster.cli.options import Court, Degree, Limit, Outcome, Subject, Year
from judgments_dagster.cli.output import AsJson, print_json, say

app = typer.Typer()


@app.command()
def search(
    query: Annotated[
        list[str], typer.Argument(help="A question in Italian, some words, or a citation.", show_default=False)
    ],
    year: Year = None,
    court: Court = None,
    degree: Degree = None,
    outcome: Outcome = None,
    subject: Subject = None,
    limit: Limit = 10,
    as_json: AsJson = False,
) -> None:
    """Find the issues that best match a question or rely on a source."""
    from judgments_dagster.exchange.datasets import issue_rows
    from judgments_dagster.search import ranking as index
    from judgments_dagster.settings import load_settings
    from judgments_dagster.store.database import open_store
    from judgments_dagster.store.filters import Filters

    settings = load_settings()
    with open_store(settings) as store:
        hits = index.search(
            store,
            " ".join(query),
            Filters(year, court, degree, outcome, subject),
            limit,
            masked=settings.mask_personal_data,
        )
    for stored, issue, score in hits:
        if as_json:
            (row,) = issue_rows(
                stored.name, stored.identity, stored.extraction.model_copy(update={"issues": [issue]}), stored.metadata
            )
            print_json(row | {"score": round(score, 2)})
        else:
            lines = [
                issue.text,
                f"For {issue.in_favour_of.replace('_', ' ')}: {issue.outcome}",
                "; ".join(r.ref for r in issue.references),
            ]
            say(f"{stored.name} {issue.id}  {issue.title}")
            say(
                "\n".join(
                    textwrap.fill(line, 110, initial_indent="  ", subsequent_indent="  ") for line in lines if line
                )
                + "\n"
            )
    if not hits and not as_json:
        say("No issue matches.")
