import os
import time

import pytest

from judgments_dagster.store import inbox


@pytest.fixture
def scan(site, tmp_path, monkeypatch):
    monkeypatch.setattr(inbox, "SETTLE_SECONDS", 1)
    (folder := tmp_path / "inbox").mkdir()
    assert site.store

    def scan(after=1.1):
        time.sleep(after)
        found = []
        inbox.scan_inbox(site.store, folder, found.extend)
        return [path.removeprefix(f"{folder}/") for path in found]

    scan.folder = folder
    return scan


def test_a_file_is_delivered_once_it_has_settled(scan):
    (scan.folder / "2025/Napoli").mkdir(parents=True)
    (path := scan.folder / "2025/Napoli/a.pdf").write_bytes(b"%PDF-")
    (scan.folder / "b.pdf.crdownload").write_bytes(b"%PDF-")
    assert scan(after=0) == []
    assert scan() == ["2025/Napoli/a.pdf"]
    assert scan() == []
    path.write_bytes(b"%PDF-1.7")
    os.utime(path, (0, 0))
    assert scan() == ["2025/Napoli/a.pdf"]


def test_a_folder_moved_in_brings_its_old_files(scan, tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old/a.txt").write_text("x")
    assert scan() == []
    (tmp_path / "old").rename(scan.folder / "old")
    assert scan() == ["old/a.txt"]


def test_a_scan_that_runs_out_of_time_goes_on_next_time(scan, monkeypatch):
    monkeypatch.setattr(inbox, "_SCAN_SECONDS", 0)
    for name in "abc":
        (scan.folder / name).mkdir()
        (scan.folder / name / "x.txt").write_text("x")
    assert sorted(path for after in (1.1, 0, 0, 0, 0) for path in scan(after)) == ["a/x.txt", "b/x.txt", "c/x.txt"]
