"""`status`."""

import typer

from judgments_dagster.cli.output import AsJson, print_json, print_rows, say
from judgments_dagster.cli.session import open_corpus

app = typer.Typer()
_SHOWN = 50


@app.command()
def status(as_json: AsJson = False) -> None:
    """Show counts by stage and extractor, failures with their causes, and money spent."""
    with open_corpus() as corpus:
        status, settings = corpus.status(limit=None if as_json else _SHOWN), corpus.settings
    lists = {
        "failure": status.failures,
        "conflict": status.conflicts,
        "against_ruling": [{"judgment": name} for name in status.against_ruling],
        "removed": [{"judgment": name} for name in status.removed],
    }
    if as_json:
        kinds = {"stage": status.stages, "extractor": status.extractors, **lists, "spending": [status.spending]}
        for kind, rows in kinds.items():
            for row in rows:
                print_json({"kind": kind, **row})
        return
    say(f"Home: {settings.home}\nExtractor: {settings.model or 'rules (no JUDGMENTS_MODEL)'}")
    print_rows(status.stages, as_json=False)
    if any(counts["outdated"] for counts in status.stages):
        say("Outdated rows come from an earlier model or prompt. `judgments run --refresh PATH` pays to redo them.")
    if status.extractors:
        print_rows(status.extractors, as_json=False, title="Judgments by extractor")
    if any(row["stale"] for row in status.extractors):
        say("Stale issues are current, but were made from an earlier version of their judgment's text.")
    titles = {
        "failure": "Failures",
        "conflict": "Files that claim another judgment's identity",
        "against_ruling": "Issues all favour the side that lost",
        "removed": "Removed",
    }
    for kind, rows in lists.items():
        if rows:
            print_rows(
                rows,
                as_json=False,
                title=titles[kind] + (f" (the first {_SHOWN}; --json lists all)" if len(rows) == _SHOWN else ""),
            )
    say(
        (
            "Spent {cost_usd:.4f} of {budget_usd:g} USD in {requests:,} requests: {input_tokens:,} tokens in "
            "({cached_tokens:,} cached), {output_tokens:,} out."
        ).format(**status.spending)
    )
