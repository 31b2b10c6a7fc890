import pytest

from judgments_dagster.errors import JudgmentsError
from judgments_dagster.exchange.metadata import read_metadata

HEADER = [
    "Codice autorità emittente",
    "Numero provvedimento",
    "Anno",
    "Materia",
    "Valore controversia",
    "external_link",
]


def test_an_ambiguous_amount_names_its_cell(tmp_path):
    (path := tmp_path / "metadata.csv").write_text(";".join(HEADER) + "\nU24;1;2023;Iva;1.234;\n", "utf-8")
    with pytest.raises(JudgmentsError, match=r"cell E2 .* thousands or decimals"):
        list(read_metadata(path))
