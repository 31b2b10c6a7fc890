from openpyxl import load_workbook

from judgments_dagster.evaluation.sheets import write_sheet
from judgments_dagster.issues import Issue


def test_a_sheets_text_stays_text_and_whole(tmp_path):
    write_sheet(path := tmp_path / "a.xlsx", [("J", "=1+1" + "x" * 40_000, [Issue(id="Q1", text="=SUM(A1)")])])
    (row,) = load_workbook(path).active.iter_rows(min_row=2)
    assert [cell.data_type for cell in row[3:5]] == ["s", "s"]
    assert len(row[3].value + row[-1].value) == 40_004
