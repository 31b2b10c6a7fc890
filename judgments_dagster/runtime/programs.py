"""Fetches PostgreSQL and Tesseract from conda-forge into the user's cache, once."""

import asyncio
import sys
from pathlib import Path

from filelock import FileLock
from pebble import ProcessExpired
from platformdirs import user_cache_path

from judgments_dagster.errors import JudgmentsError
from judgments_dagster.runtime.workers import process_pool


def ensure_program(package: str, major_version: int, *, otherwise: str) -> Path:
    """The folder that holds the package's bin/. `otherwise` tells the user how to do without the download."""
    cache = user_cache_path("judgments-dagster", ensure_exists=True)
    prefix = cache / f"{package}-{major_version}"
    complete = prefix / ".complete"
    if complete.exists():
        return prefix
    with FileLock(f"{prefix}.lock"):
        if not complete.exists():
            print(f"Downloading {package} {major_version} from conda-forge, once, into {prefix}", file=sys.stderr)
            try:
                # In a worker, since rattler's threads can abort a Python that exits soon after using them.
                with process_pool(1) as pool:
                    pool.schedule(_download, (f"{package} {major_version}.*", prefix, cache / "packages")).result()
            except (JudgmentsError, ProcessExpired) as error:
                raise JudgmentsError(f"Could not download {package} ({error}). {otherwise}") from None
            complete.touch()
    return prefix


def _download(specification: str, prefix: Path, downloads: Path) -> None:
    try:
        asyncio.run(_install(specification, prefix, downloads))
    except Exception as error:  # rattler's errors share no base class
        raise JudgmentsError(str(error)) from None


async def _install(specification: str, prefix: Path, downloads: Path) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"],
        [specification],
        gateway=rattler.Gateway(cache_dir=downloads),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads, show_progress=False)
