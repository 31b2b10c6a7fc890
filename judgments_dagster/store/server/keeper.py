"""Stops the embedded server once nobody uses it.

Each user holds a shared lock on USERS, and each of the server's processes inherits a lock on SERVER. The system
frees locks however a process ends, so both stay true after `kill -9`. Run as a script, this file waits for the
last user on behalf of one that is killed. It imports only the standard library, to stay small.
"""

import fcntl
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import IO

USERS, SERVER = "users.lock", "server.lock"


def try_lock(file: IO[bytes]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def stop_if_unused(folder: Path, *, wait: bool) -> bool:
    with (folder / USERS).open("ab") as users, (folder / SERVER).open("ab") as server:
        if wait:
            fcntl.flock(users, fcntl.LOCK_EX)
        elif not try_lock(users) and not _is_being_stopped(users):
            return False
        if not try_lock(server):
            if postmaster := _postmaster(folder):
                with suppress(ProcessLookupError):
                    os.kill(postmaster, signal.SIGINT)  # PostgreSQL's fast shutdown
            fcntl.flock(server, fcntl.LOCK_EX)
        return True


def _is_being_stopped(users: IO[bytes]) -> bool:
    """Waits for the keeper if it was quicker, so that a command ends only after its server has."""
    fcntl.flock(users, fcntl.LOCK_SH)
    fcntl.flock(users, fcntl.LOCK_UN)
    return try_lock(users)


def _postmaster(folder: Path) -> int | None:
    try:
        return int((folder / "data/postmaster.pid").read_text().split()[0])
    except (OSError, ValueError, IndexError):
        return None


if __name__ == "__main__":
    with suppress(OSError):  # the folder may be gone
        stop_if_unused(Path(sys.argv[1]), wait=True)
