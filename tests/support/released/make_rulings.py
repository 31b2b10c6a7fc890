"""Writes rulings.dump with the code of release 0.1.0, which could not name a ruling of the Cassazione. See make.py."""

import runpy
import shutil
from pathlib import Path
from types import SimpleNamespace

from tests.conftest import Site
from tests.support.provider import Provider

HERE = Path(__file__).absolute().parent
FOLDER = Path("/tmp/judgments-0.1.0")
# By its path, since `tests` is the release's here.
rulings = SimpleNamespace(**runpy.run_path(str(HERE.parent / "invented_rulings.py")))

if __name__ == "__main__":
    (files := FOLDER / "rulings").mkdir(parents=True)
    (files / rulings.file_name(90100)).write_text(rulings.as_text(90100))
    (files / rulings.file_name(90100, "pdf")).write_bytes(rulings.as_pdf(90100))
    (files / "download.pdf").write_bytes(rulings.as_pdf(90101))
    (files / rulings.file_name(90102)).write_text(rulings.as_text(90102))
    site = Site(FOLDER, None)
    with site.opened, Provider().serving() as provider:
        site.use(provider)
        site.run(files)
        site.command("backup", HERE / "rulings.dump")
    shutil.rmtree(FOLDER)
