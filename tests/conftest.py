import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings

from tests.support import portal
from tests.support.needs import unavailable

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=200)
hypothesis_settings.load_profile("seeded")

REFERENCE_DATA = os.environ.get("JUDGMENTS_REFERENCE_DATA")
# No test may reach the developer's own store or provider.
for name in [name for name in os.environ if name.startswith(("JUDGMENTS_", "DAGSTER_"))]:
    if name != "JUDGMENTS_REFERENCE_DATA":
        del os.environ[name]


@pytest.fixture(scope="session")
def data():
    if not REFERENCE_DATA:
        unavailable("JUDGMENTS_REFERENCE_DATA is not set")
    return Path(REFERENCE_DATA).absolute()


@pytest.fixture
def examples(tmp_path):
    return shutil.copytree(portal.EXAMPLES, tmp_path / "examples")


@pytest.fixture
def write_judgments(tmp_path):
    """Distinct judgments as text files, which need no worker process."""

    def write(count, name=portal.SHORT, court="V10", year=2024):
        folder = tmp_path / f"{court}-{year}-{name}"
        folder.mkdir(exist_ok=True)
        for number in range(1, count + 1):
            own = f"Sentenza_{court}_{number}_{year}"
            body = portal.BODIES[name].replace("Ricorrente_1", f"Ricorrente_{court}_{year}_{number}", 1)
            (folder / f"{own}.txt").write_text(portal.as_text(own, body), "utf-8")
        return folder

    return write
