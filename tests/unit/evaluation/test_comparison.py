import numpy as np
import pytest

from judgments_dagster.evaluation.alignment import Item
from judgments_dagster.evaluation.comparison import comparison_tables
from judgments_dagster.evaluation.ratings import cohens_kappa


def test_precision_is_also_given_on_main_issues_alone():
    given = [Item("notifica al portiere", "", None, "main"), Item("spese di lite", "", None, "secondary")]
    tables = comparison_tables({"a": given}, {"A1": {"a": [Item("notifica al portiere", "", None)]}}, "annotator")
    assert {table.name: table.rows[0]["precision"].value for table in tables[1:3]} == {"issues": 50, "main_issues": 100}


def test_kappa_on_two_levels_is_the_textbooks():
    table = np.zeros((5, 5))
    table[:2, :2] = [[20, 5], [10, 15]]
    assert cohens_kappa(table) == pytest.approx(0.4)
