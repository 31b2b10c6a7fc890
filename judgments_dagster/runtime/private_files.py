"""Files that hold judgments' text or a secret, which their owner alone may read."""

import os
import stat
from pathlib import Path

_OWNER_ONLY = 0o600


def private(path: str | Path, flags: int) -> int:
    """An `opener` for `open`. A file that was there loses its wider permissions before anything is written."""
    descriptor = os.open(path, flags, _OWNER_ONLY)
    status = os.fstat(descriptor)
    if stat.S_ISREG(status.st_mode) and status.st_uid == os.geteuid() and status.st_mode & ~_OWNER_ONLY & 0o777:
        os.fchmod(descriptor, _OWNER_ONLY)
    return descriptor


def write_private(path: Path, data: bytes) -> None:
    with open(path, "wb", opener=private) as file:
        file.write(data)


def make_private(path: Path) -> Path:
    """Creates the file empty, for a library that opens it by its name."""
    write_private(path, b"")
    return path
