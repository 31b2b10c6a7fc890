"""`export`: the filtered issues as XML, as a dataset or as a graph."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from judgments_dagster.cli.options import Court, Degree, Outcome, Subject, Year
from judgments_dagster.cli.output import say

app = typer.Typer(help="Write the filtered issues to files.")
Folder = Annotated[Path, typer.Argument(metavar="DIR", show_default=False)]


@app.command()
def xml(
    folder: Folder,
    italian: Annotated[bool, typer.Option("--italian", help="Write the paper's Italian form.")] = False,
    year: Year = None,
    court: Court = None,
    degree: Degree = None,
    outcome: Outcome = None,
    subject: Subject = None,
) -> None:
    """One XML file for each judgment."""
    from judgments_dagster.exchange.xml import ENGLISH, ITALIAN
    from judgments_dagster.operations.exports import export_xml
    from judgments_dagster.settings import load_settings
    from judgments_dagster.store.database import open_store
    from judgments_dagster.store.filters import Filters
    from judgments_dagster.store.scope import EVERYTHING

    settings, filters = load_settings(), Filters(year, court, degree, outcome, subject)
    with open_store(settings) as store:
        count = export_xml(
            store, folder, EVERYTHING, filters, ITALIAN if italian else ENGLISH, masked=settings.mask_personal_data
        )
    say(f"Wrote {count:,} XML files in {folder}")


def _dataset_command(file_format: str) -> Callable[..., None]:
    def export(
        folder: Folder,
        year: Year = None,
        court: Court = None,
        degree: Degree = None,
        outcome: Outcome = None,
        subject: Subject = None,
    ) -> None:
        from judgments_dagster.operations.exports import export_dataset
        from judgments_dagster.settings import load_settings
        from judgments_dagster.store.database import open_store
        from judgments_dagster.store.filters import Filters

        settings = load_settings()
        with open_store(settings) as store:
            counts = export_dataset(
                store, settings, folder, file_format, Filters(year, court, degree, outcome, subject)
            )
        say(
            f"Wrote {counts.total():,} issues in {folder}: "
            + (", ".join(f"{count:,} {split}" for split, count in sorted(counts.items())) or "none match")
        )

    return export


for _format, _name in {"jsonl": "JSON Lines", "csv": "CSV", "parquet": "Parquet"}.items():
    app.command(
        _format, help=f"A dataset in {_name}: one row for each issue, in train, validation and test files, with a card."
    )(_dataset_command(_format))


@app.command()
def graphml(
    file: Annotated[
        Path, typer.Argument(help="The file to write, or a folder for citations.graphml.", show_default=False)
    ],
    year: Year = None,
    court: Court = None,
    degree: Degree = None,
    outcome: Outcome = None,
    subject: Subject = None,
) -> None:
    """The citation network, for networkx or Gephi."""
    from judgments_dagster.operations.exports import export_graph
    from judgments_dagster.settings import load_settings
    from judgments_dagster.store.database import open_store
    from judgments_dagster.store.filters import Filters

    file = file / "citations.graphml" if file.is_dir() or not file.suffix else file
    with open_store(load_settings()) as store:
        counts = export_graph(store, file, Filters(year, court, degree, outcome, subject))
    say(f"Wrote {counts['nodes']:,} nodes and {counts['edges']:,} edges to {file}")
