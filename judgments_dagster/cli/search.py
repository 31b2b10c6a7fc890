"""`search`."""

import textwrap
from typing import Annotated, Any

import typer

from judgments_dagster.cli.options import Limit, with_filters
from judgments_dagster.cli.output import AsJson, print_json, say
from judgments_dagster.cli.session import open_corpus

app = typer.Typer()


@app.command()
@with_filters
def search(
    query: Annotated[
        list[str], typer.Argument(help="A question in Italian, some words, or a citation.", show_default=False)
    ],
    limit: Limit = 10,
    as_json: AsJson = False,
    **filters: Any,
) -> None:
    """Find the issues that best match a question or rely on a source."""
    from judgments_dagster.exchange.datasets import issue_rows

    with open_corpus() as corpus:
        hits = corpus.search(" ".join(query), limit=limit, **filters)
    for hit in hits:
        issue = hit.issue
        if as_json:
            (row,) = issue_rows(hit.judgment, hit.identity, hit.extractor, [issue], hit.metadata)
            print_json(row | {"score": round(hit.score, 2)})
        else:
            lines = [
                issue.text,
                f"For {issue.in_favour_of.replace('_', ' ')}: {issue.outcome}",
                "; ".join(r.ref for r in issue.references),
            ]
            say(f"{hit.judgment} {issue.id}  {issue.title}")
            say(
                "\n".join(
                    textwrap.fill(line, 110, initial_indent="  ", subsequent_indent="  ") for line in lines if line
                )
                + "\n"
            )
    if not hits and not as_json:
        say("No issue matches.")
