"""One self-contained HTML page of tables and plots."""

from pathlib import Path

from jinja2 import Environment, PackageLoader

from judgments_dagster.evaluation.scores import Score, Table


def write_report(path: Path, title: str, tables: list[Table]) -> None:
    template = Environment(loader=PackageLoader(__package__), autoescape=True).get_template("report.html")
    path.write_text(
        template.render(title=title, tables=[(table, _bars(table)) for table in tables if table.rows]), "utf-8"
    )


def _bars(table: Table) -> list[tuple[str, Score]]:
    bars = []
    for row in table.rows if table.scale else ():
        label = ", ".join(cell for cell in row.values() if isinstance(cell, str))
        scores = {
            name: cell if isinstance(cell, Score) else Score(cell, None, None)
            for name, cell in row.items()
            if isinstance(cell, Score | float)
        }
        bars += [
            (f"{label}: {name}".replace("_", " "), score) for name, score in scores.items() if score.value is not None
        ]
    return bars
