"""`evaluate`: the paper's protocol, on any extraction."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from judgments_dagster.cli.output import AsJson, Complaints, print_json, print_rows, say
from judgments_dagster.cli.session import open_corpus
from judgments_dagster.cli.verify import Extractions, Judgments, WhitelistFile
from judgments_dagster.errors import JudgmentsError

if TYPE_CHECKING:
    from judgments_dagster.evaluation.comparison import Lists
    from judgments_dagster.evaluation.scores import Table

app = typer.Typer(help="Measure the quality of extractions.")
Html = Annotated[Path | None, typer.Option(help="Also write a self-contained HTML report with plots.")]
FilesOrExtractor = Annotated[
    str, typer.Argument(help="XML files, or the name of an extractor in the store.", show_default=False)
]


@app.command()
def ratings(
    files: Annotated[list[Path], typer.Argument(help="Experts' sheets, as Excel or CSV.", show_default=False)],
    html: Html = None,
    as_json: AsJson = False,
) -> None:
    """Precision, recall, mean scores and agreement, from experts' ratings."""
    from judgments_dagster.evaluation.ratings import rating_tables
    from judgments_dagster.evaluation.sheets import read_ratings

    _present("Experts' ratings", rating_tables(read_ratings(files)), html, as_json=as_json)


@app.command()
def sheet(
    file: Annotated[Path, typer.Argument(help="The workbook to write, such as sample.xlsx.", show_default=False)],
    size: Annotated[int, typer.Option(min=1, max=5000, help="How many judgments to draw.")] = 50,
    seed: Annotated[int, typer.Option(help="The same seed draws the same judgments.")] = 0,
    as_json: AsJson = False,
) -> None:
    """Draw a sample from the store, and write the workbook that experts fill in."""
    from judgments_dagster.evaluation.sheets import write_sheet

    with open_corpus() as corpus:
        if not (names := corpus.sample(size, seed=seed)):
            raise JudgmentsError("The store has no issues yet. Start with `judgments run`.")
        issues = write_sheet(file, ((drawn.name, drawn.text, drawn.issues) for drawn in map(corpus.judgment, names)))
    if as_json:
        print_json({"file": file, "judgments": len(names), "issues": issues})
    else:
        say(f"Wrote {issues:,} issues of {len(names):,} judgments to {file}")


@app.command()
def gold(
    extractions: FilesOrExtractor,
    lists: Annotated[
        Path, typer.Argument(help="The experts' issues and citations, as CSV or Excel.", show_default=False)
    ],
    html: Html = None,
    as_json: AsJson = False,
) -> None:
    """Score extractions against experts' lists of issues and citations."""
    from judgments_dagster.evaluation.comparison import comparison_tables, read_expert_lists

    complain = Complaints()
    _present(
        "Against experts' lists",
        comparison_tables(_lists(extractions, complain), read_expert_lists(lists), "annotator"),
        html,
        as_json=as_json,
    )
    complain.exit()


@app.command()
def runs(first: FilesOrExtractor, second: FilesOrExtractor, html: Html = None, as_json: AsJson = False) -> None:
    """Agreement between two extractions of the same judgments."""
    from judgments_dagster.evaluation.comparison import comparison_tables

    complain = Complaints()
    tables = comparison_tables(_lists(first, complain), {Path(second).name: _lists(second, complain)}, "against")
    _present("Agreement between two runs", tables, html, as_json=as_json)
    complain.exit()


@app.command("filter")
def filter_(
    judgments: Judgments,
    extractions: Extractions,
    labels: Annotated[
        Path, typer.Argument(help="Whether the judgment supports each reference, as CSV or Excel.", show_default=False)
    ],
    whitelist: WhitelistFile = None,
    html: Html = None,
    as_json: AsJson = False,
) -> None:
    """The hallucination rate before and after the filter, and the valid references lost."""
    from judgments_dagster.evaluation.filtering import filter_tables
    from judgments_dagster.exchange.verified_files import check_files
    from judgments_dagster.settings import load_settings
    from judgments_dagster.verification import load_whitelist

    complain = Complaints()
    checked = check_files(judgments, extractions, load_whitelist(whitelist or load_settings().whitelist), complain)
    _present(
        "The citation filter",
        filter_tables(labels, {one.name: one.verified.verdicts for one in checked}),
        html,
        as_json=as_json,
    )
    complain.exit()


def _lists(source: str, complain: Complaints) -> "Lists":
    from judgments_dagster.evaluation.comparison import as_lists
    from judgments_dagster.exchange.pairing import read_extractions

    if Path(source).exists():
        return as_lists((name, file.extraction.issues) for name, file in read_extractions(Path(source), complain))
    with open_corpus() as corpus:
        try:
            return as_lists((judgment.name, judgment.issues) for judgment in corpus.issues(extractor=source))
        except JudgmentsError as error:
            raise JudgmentsError(f"There is no file or folder {source}. {error}") from None


def _present(title: str, tables: list["Table"], html: Path | None, *, as_json: bool) -> None:
    for table in tables:
        rows = (
            table.flat_rows()
            if as_json
            else [{name: table.show(cell) for name, cell in row.items()} for row in table.rows]
        )
        print_rows(rows, as_json=as_json, title=table.title)
    if html:
        from judgments_dagster.evaluation.report import write_report

        write_report(html, title, tables)
