"""The upload sensor's scan, with a million files present and 50,000 new: python -m benchmarks.inbox FOLDER"""

import sys
import time
from pathlib import Path

from judgments_dagster.settings import Settings
from judgments_dagster.store.database import open_store
from judgments_dagster.store.inbox import SETTLE_SECONDS, scan_inbox
from judgments_dagster.store.scope import select_paths

FOLDERS = 1250


def add_files(inbox, first, count):
    for folder in range(FOLDERS):
        (inbox / str(folder)).mkdir(parents=True, exist_ok=True)
        for number in range(first, first + count // FOLDERS):
            (inbox / str(folder) / f"{number}.pdf").touch()
    time.sleep(SETTLE_SECONDS)


def scan_until(store, inbox, expected):
    seconds, found = [], 0
    while not seconds or found < expected:
        started, arrived = time.perf_counter(), []
        scan_inbox(store, inbox, arrived.extend)
        select_paths(store, arrived)
        found += len(arrived)
        seconds.append(time.perf_counter() - started)
    print(f"{found:,} files in {len(seconds)} ticks, the longest {max(seconds):.1f} s")


if __name__ == "__main__":
    settings = Settings(home=Path(sys.argv[1]))
    with open_store(settings) as store:
        for first, count in ((0, 1_000_000), (1000, 50_000), (0, 0)):
            add_files(settings.inbox, first, count)
            scan_until(store, settings.inbox, count)
