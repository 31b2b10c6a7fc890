"""The embedded PostgreSQL: started on demand on a private socket, and shared by commands that run at once."""

import fcntl
import os
import shutil
import stat
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import IO

from psycopg import pq
from psycopg.conninfo import make_conninfo

from judgments_dagster.errors import DISK_FULL, JudgmentsError
from judgments_dagster.runtime.digest import digest
from judgments_dagster.store.server import keeper

MAJOR_VERSION = 17
USER = DATABASE = "postgres"
_OWN_SERVER = "Set JUDGMENTS_DATABASE_URL to use a PostgreSQL of your own."
_START_SECONDS = 600  # recovery after a crash replays up to max_wal_size
_NOBODY = 65534
_SETTINGS = {
    "listen_addresses": "",
    "max_connections": "200",
    "shared_buffers": "256MB",
    "work_mem": "32MB",
    "max_wal_size": "2GB",
    "default_toast_compression": "lz4",
    "random_page_cost": "1.1",
    "jit": "off",
    # In files, which a killed server leaves in its own folder and not in /dev/shm.
    "dynamic_shared_memory_type": "mmap",
    # The statements hold judgments' text.
    "log_min_error_statement": "panic",
}


class EmbeddedServer:
    def __init__(self, home: Path) -> None:
        self.folder = home.resolve() / "postgres"
        self.data = self.folder / "data"
        self._children: list[subprocess.Popen[bytes]] = []
        # A socket's path may have about 100 bytes, so it cannot lie under the home folder.
        self.sockets = Path("/tmp") / f"judgments-{os.getuid()}-{digest(os.fsencode(self.folder))}"

    @contextmanager
    def in_use(self) -> Iterator[None]:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            with (self.folder / keeper.USERS).open("ab") as users:
                fcntl.flock(users, fcntl.LOCK_SH)
                self.ensure_running()
                yield
        finally:
            if keeper.stop_if_unused(self.folder, wait=False):
                for child in self._children:
                    with suppress(subprocess.TimeoutExpired):
                        child.wait(1)

    def ensure_running(self) -> None:
        self._make_socket_folder()
        address = make_conninfo(host=str(self.sockets), port=5432, user=USER, dbname=DATABASE).encode()
        deadline, started = time.monotonic() + _START_SECONDS, None
        while pq.PGconn.ping(address) != pq.Ping.OK:
            if (started and started.poll() is not None) or time.monotonic() > deadline:
                log = (self.folder / "server.log").read_text(errors="replace").splitlines()[-8:]
                if any("No space left" in line for line in log):
                    raise JudgmentsError(DISK_FULL)
                raise JudgmentsError("The embedded PostgreSQL did not start:\n" + "\n".join([*log, _OWN_SERVER]))
            with (self.folder / keeper.SERVER).open("ab") as lock:
                if not started and keeper.try_lock(lock):
                    started = self._start(lock)
            time.sleep(0.01)

    def _make_socket_folder(self) -> None:
        self.sockets.mkdir(mode=0o700, exist_ok=True)
        status = self.sockets.lstat()
        if not stat.S_ISDIR(status.st_mode) or status.st_uid != os.getuid() or status.st_mode & 0o077:
            raise JudgmentsError(f"{self.sockets} is not private to this user. Remove it, and run the command again.")

    def _start(self, lock: IO[bytes]) -> subprocess.Popen[bytes]:
        programs = program_folder()
        if not self.data.exists():
            self._create(programs)
        _hand_over(self.data)
        # The lock shows that no server is left, though another process may now have its id.
        for stale in (self.data / "postmaster.pid", self.sockets / ".s.PGSQL.5432.lock"):
            stale.unlink(missing_ok=True)
        options = [f"--{name}={value}" for name, value in _SETTINGS.items()]
        command = [
            *_as_ordinary_user(),
            str(programs / "postgres"),
            "-D",
            str(self.data),
            "-k",
            str(self.sockets),
            *options,
        ]
        with (self.folder / "server.log").open("wb") as log:
            self._children.append(_detach([sys.executable, "-I", "-S", keeper.__file__, str(self.folder)], log))
            self._children.append(_detach(command, log, lock.fileno()))
        return self._children[-1]

    def _create(self, programs: Path) -> None:
        # Built aside, so that an interrupted first start leaves no half of a database.
        draft = self.folder / "draft"
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(mode=0o700)
        _hand_over(draft)
        locale = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
        options = ["-D", str(draft), "-U", USER, "--auth=trust", "--encoding=UTF8", f"--locale={locale}"]
        result = subprocess.run(
            [*_as_ordinary_user(), str(programs / "initdb"), *options], capture_output=True, env=_environment(), cwd="/"
        )
        if result.returncode:
            raise JudgmentsError(
                f"Could not create the database: {result.stderr.decode(errors='replace')}{_OWN_SERVER}"
            )
        draft.rename(self.data)


def program_folder() -> Path:
    from judgments_dagster.runtime.programs import ensure_program

    return ensure_program("postgresql", MAJOR_VERSION, otherwise=_OWN_SERVER) / "bin"


def _detach(command: list[str], log: IO[bytes], *inherited: int) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=log,
        stderr=log,
        pass_fds=inherited,
        start_new_session=True,
        env=_environment(),
        cwd="/",
    )


def _environment() -> dict[str, str]:
    return {
        name: value for name, value in os.environ.items() if not name.startswith(("PG", "JUDGMENTS_", "LC_", "LANG"))
    }


@cache
def _as_ordinary_user() -> tuple[str, ...]:
    """PostgreSQL refuses to run as root. Either prefix hides root from it, and leaves every folder's mode alone."""
    if os.getuid():
        return ()
    in_namespace = ("unshare", "--user", "--map-user=1000", "--map-group=1000")
    # Containers often forbid user namespaces. There it runs as nobody, with the right to pass through root's folders.
    as_nobody = (
        "setpriv",
        f"--reuid={_NOBODY}",
        f"--regid={_NOBODY}",
        "--clear-groups",
        "--securebits=+no_setuid_fixup",
    )
    as_nobody_with_access = (*as_nobody, "--inh-caps=+dac_override", "--ambient-caps=+dac_override")
    for prefix in (in_namespace, as_nobody_with_access):
        if shutil.which(prefix[0]) and subprocess.run([*prefix, "true"], capture_output=True).returncode == 0:
            return prefix
    raise JudgmentsError(f"PostgreSQL cannot run as root on this machine. Run as an ordinary user. Or: {_OWN_SERVER}")


def _hand_over(data: Path) -> None:
    """The server must own its data folder."""
    if os.getuid() == 0 and data.stat().st_uid != (owner := _NOBODY if _as_ordinary_user()[0] == "setpriv" else 0):
        for path in (*data.rglob("*"), data):
            os.lchown(path, owner, owner)
