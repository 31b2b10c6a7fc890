import pytest
from openpyxl import load_workbook

from judgments_dagster.errors import JudgmentsError
from judgments_dagster.evaluation.ratings import rating_tables
from judgments_dagster.evaluation.sheets import SCORES, read_ratings


def rows_of(lines, table, **wanted):
    return [line for line in lines if line["table"] == table and wanted.items() <= line.items()]


def test_the_papers_figures(site, data):
    lines = site.json("evaluate", "ratings", data / "paper/ratings.csv", "--html", "report.html")
    assert [(row["precision"], row["recall"]) for row in rows_of(lines, "issues", method="pooled")] == [
        (94.4, 69.9),
        (94.4, 82.3),
    ]
    assert [row["f1"] for row in rows_of(lines, "citations", method="pooled")] == [71.5, 77.1]
    for table, score, bounds in (("agreement", "ac2", (0.93, 1.0)), ("scores", "mean", (4.61, 4.89))):
        values = [row[score] for row in rows_of(lines, table)]
        assert (min(values), max(values)) == bounds
    assert all(row["recall_low"] < row["recall"] < row["recall_high"] for row in rows_of(lines, "issues"))
    report = (site.folder / "report.html").read_text("utf-8")
    assert "<svg" in report
    assert "http" not in report


def test_scores_with_no_person_in_the_loop(site, data):
    paper = data / "paper"
    (counts,) = rows_of(
        site.json("evaluate", "filter", paper / "judgments", paper / "run1", paper / "references.csv"),
        "counts",
        type="all",
    )
    assert (counts["references"], counts["wrong"], counts["wrong_kept"], counts["valid_lost"]) == (123, 19, 0, 0)
    assert {row["f1"] for row in site.json("evaluate", "runs", paper / "run1", paper / "run1") if "f1" in row} == {100}
    gold = site.json("evaluate", "gold", paper / "run1", paper / "expert_issues.csv")
    assert [row["expected"] for row in rows_of(gold, "coverage")] == [32, 35]
    assert all(row["precision"] > 85 for row in rows_of(gold, "issues", method="pooled"))


def test_a_sheet_goes_to_an_expert_and_back(site, examples):
    site.run(examples)
    drawn = []
    for name in ("A1.xlsx", "again.xlsx"):
        site.command("evaluate", "sheet", name, "--size", 3, "--seed", 7)
        drawn.append(list(load_workbook(site.folder / name).active.values))
    assert drawn[0] == drawn[1]
    assert len({row[1] for row in drawn[0][1:]}) == 3
    assert "File exists" in site.command("evaluate", "sheet", "A1.xlsx", status=1).stderr

    book = load_workbook(path := site.folder / "A1.xlsx")
    header, *rows = book.active.rows
    for row in rows:
        cells = {title.value: cell for title, cell in zip(header, row, strict=True)}
        listed = cells["model_citations"].value
        for column, value in {
            "present": "Sì",
            "expert_citations": 2 * listed,
            "matched_citations": listed,
            **dict.fromkeys(SCORES, 4),
        }.items():
            cells[column].value = value
    book.save(path)
    issues, citations, *_ = rating_tables(read_ratings([path]))
    assert (issues.rows[0]["annotator"], issues.rows[0]["precision"].value, citations.rows[0]["recall"].value) == (
        "A1",
        100,
        50,
    )

    cells["facts"].value = 6
    book.save(path)
    with pytest.raises(JudgmentsError, match=f"cell {cells['facts'].coordinate} .* from 1 to 5"):
        read_ratings([path])
