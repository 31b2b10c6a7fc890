"""`status`."""

import typer

from judgments_dagster.cli.output import AsJson, print_json, print_rows, say

app = typer.Typer()
_SHOWN = 50


@app.command()
def status(as_json: AsJson = False) -> None:
    """Show counts by stage, failures with their causes, and money spent."""
    from judgments_dagster.provider.endpoint import endpoint_for
    from judgments_dagster.settings import load_settings
    from judgments_dagster.stages.tables import stage_tables
    from judgments_dagster.store import figures
    from judgments_dagster.store.database import open_store
    from judgments_dagster.store.scope import EVERYTHING
    from judgments_dagster.store.whitelist_effects import count_affected_judgments
    from judgments_dagster.verification import load_whitelist

    settings, limit = load_settings(), None if as_json else _SHOWN
    endpoint = endpoint_for(settings)
    with open_store(settings) as store:
        stages = {
            name: figures.stage_counts(store, table, has_model=bool(endpoint))
            for name, table in stage_tables(endpoint).items()
        }
        filtered = stages["filtered_citations"]
        filtered["pending"] = max(
            filtered["pending"], count_affected_judgments(store, load_whitelist(settings.whitelist))
        )
        lists = {
            "failure": [row._asdict() for row in figures.failures(store, limit)],
            "conflict": [row._asdict() for row in figures.conflicts(store, EVERYTHING, limit)],
            "against_ruling": [{"judgment": name} for name in figures.against_ruling(store, EVERYTHING, limit)],
        }
        spent = figures.spending(store) | {"budget_usd": settings.budget_usd}
    by_stage = [{"stage": name, **counts} for name, counts in stages.items()]
    if as_json:
        for kind, rows in {"stage": by_stage, **lists, "spending": [spent]}.items():
            for row in rows:
                print_json({"kind": kind, **row})
        return
    say(f"Home: {settings.home}\nExtractor: {settings.model or 'rules (no JUDGMENTS_MODEL)'}")
    print_rows(by_stage, as_json=False)
    if any(counts["outdated"] for counts in stages.values()):
        say(
            "Outdated rows come from an earlier model, prompt or parser. `judgments run --refresh PATH` pays "
            "to redo them."
        )
    titles = {
        "failure": "Failures",
        "conflict": "Files that claim another judgment's identity",
        "against_ruling": "Issues all favour the side that lost",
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
        ).format(**spent)
    )
