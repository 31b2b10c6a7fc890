import numpy as np
import pytest

from judgments_dagster.evaluation.ratings import gwet_ac2


def test_ac2_by_hand():
    table = np.zeros((5, 5))
    table[4, 4], table[4, 3] = 3, 1
    observed, chance = (3 + 15 / 16) / 4, 18.75 / 20 * 2 * (7 / 8) * (1 / 8)
    assert gwet_ac2(table) == pytest.approx((observed - chance) / (1 - chance))
