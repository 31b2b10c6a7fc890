import pytest

from judgments_dagster.errors import JudgmentsError
from judgments_dagster.exchange.metadata import read_metadata
from tests.support import portal


def test_an_ambiguous_amount_names_its_cell(tmp_path):
    (path := tmp_path / "metadata.csv").write_text(
        ";".join(portal.METADATA_HEADER) + "\nU24;1;2023;Iva;1.234;\n", "utf-8"
    )
    with pytest.raises(JudgmentsError, match=r"cell E2 .* thousands or decimals"):
        list(read_metadata(path))
