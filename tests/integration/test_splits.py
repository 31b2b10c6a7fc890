import random

import pytest

from judgments_dagster.operations.shares import batches_of
from judgments_dagster.store import splits
from judgments_dagster.store.filters import Filters
from tests.support import portal

FAMILIES = range(1, 41)


def add(site, folder, year):
    """A serial case of each family, with another cover and one more word."""
    (folder := folder / str(year)).mkdir()
    for family in FAMILIES:
        words = random.Random(family).sample(portal.BODIES[portal.LONG].split(), 300)
        words.insert(40 * (year - 2020), "diverso")
        text = portal.as_text(f"Sentenza_V10_{family}_{year}", "DIRITTO\n" + " ".join(words))
        (folder / f"{family}.txt").write_text(text, "utf-8")
    site.run(folder)


def assigned(site, year):
    list(splits.assigning_splits(site.store, batches_of(site.store, Filters())))
    return dict(site.rows(f"select number, split from splits join judgments on id = judgment_id where year = {year}"))


@pytest.mark.parametrize("banded_by", ["null", "'another version'"])
def test_splits_stay_and_draw_near_duplicates_whatever_made_their_bands(site, tmp_path, banded_by):
    add(site, tmp_path, 2021)
    assert len(set(assigned(site, 2021).values())) > 1
    site.store.query("update split_bands set band = -band")
    site.store.query(
        f"update splits set banded_by = {banded_by}, split = (array['validation', 'test'])[1 + judgment_id % 2]"
    )
    earlier = assigned(site, 2021)
    add(site, tmp_path, 2022)
    assert assigned(site, 2022) == assigned(site, 2021) == earlier


def test_an_interrupted_assignment_goes_on(site, tmp_path):
    add(site, tmp_path, 2021)
    add(site, tmp_path, 2022)
    (ids,) = batches_of(site.store, Filters())
    next(splits.assigning_splits(site.store, [ids[:30], ids[30:]]))
    assert site.value("select count(*) from splits") == 30
    assert assigned(site, 2021) == assigned(site, 2022)
    assert site.value("select count(*) from splits") == 2 * len(FAMILIES)
