"""Finds judgments in folders and ZIP archives, and reads their bytes within limits."""

import os
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from judgments_dagster.errors import BadInput

MAX_FILE_BYTES = 100 * 2**20
MAX_ARCHIVE_BYTES = 500 * 2**30  # unpacked; the portal's whole corpus is about half of that
MAX_ARCHIVE_RATIO = 200
SUFFIXES = (".pdf", ".txt")
_IN_ARCHIVE = "!/"


class File(NamedTuple):
    """A file on disk, or a member of an archive: "corpus.zip!/2025/a.pdf". Archives are never unpacked to disk."""

    path: str
    stamp: str  # changes when the content does

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name

    @property
    def stem(self) -> str:
        return PurePosixPath(self.path).stem


Complaint = Callable[[str, str], None]


def find_files(paths: Iterable[Path], complain: Complaint, suffixes: tuple[str, ...] = SUFFIXES) -> Iterator[File]:
    """In the order given, and by name within a folder. What cannot be listed goes to `complain(path, cause)`."""
    for path in paths:
        found = False
        for file in (
            _walk(str(path.absolute()), complain, suffixes)
            if path.is_dir()
            else expand(str(path.absolute()), complain, suffixes)
        ):
            found = True
            yield file
        if not found and path.is_dir():
            complain(str(path), f"the folder holds no {' or '.join(suffixes)} file")


def _walk(root: str, complain: Complaint, suffixes: tuple[str, ...]) -> Iterator[File]:
    for folder, subfolders, names in os.walk(
        root, onerror=lambda error: complain(error.filename, error.strerror or "")
    ):
        subfolders[:] = sorted(name for name in subfolders if not is_hidden(name))
        for name in sorted(names):
            if is_wanted(path := f"{folder}/{name}", suffixes):
                yield from expand(path, complain, suffixes)


def is_hidden(name: str) -> bool:
    return name.startswith((".", "~$", "__MACOSX"))


def is_wanted(path: str, suffixes: tuple[str, ...] = SUFFIXES) -> bool:
    name = path.rpartition("/")[2].lower()
    if is_hidden(name) or name.endswith((".part", ".crdownload", ".tmp")):
        return False
    if name.endswith((*suffixes, ".zip")):
        return True
    # Browsers save some of the portal's PDFs with no suffix.
    if ".pdf" not in suffixes or not Path(path).is_file():
        return False
    try:
        with Path(path).open("rb") as file:
            return file.read(5) == b"%PDF-"
    except OSError:
        return False


def expand(path: str, complain: Complaint, suffixes: tuple[str, ...] = SUFFIXES) -> Iterator[File]:
    """The file itself, or the judgments in it if it is an archive."""
    try:
        path.encode()
        on_disk, member = _split(path)
        status = os.stat(on_disk)  # noqa: PTH116, since making a Path takes longer than the call
        if member:
            info = _archive(on_disk, status.st_mtime_ns).NameToInfo.get(member)
            yield File(path, f"{info.file_size}:{info.CRC}" if info else "")
            return
        if not path.lower().endswith(".zip"):
            yield File(path, f"{status.st_size}:{status.st_mtime_ns}")
            return
        members = _archive(path, status.st_mtime_ns).infolist()
    except UnicodeEncodeError:
        return complain(os.fsencode(path).decode(errors="replace"), "the name is not UTF-8; rename it")
    except OSError as error:
        return complain(path, error.strerror or str(error))
    except zipfile.BadZipFile:
        return complain(path, "not a ZIP archive, or a truncated one")
    unpacked = sum(member.file_size for member in members)
    if unpacked > min(MAX_ARCHIVE_BYTES, max(MAX_FILE_BYTES, MAX_ARCHIVE_RATIO * status.st_size)):
        return complain(
            path, f"unpacks to {unpacked:,} bytes, past the limit of 500 GiB or {MAX_ARCHIVE_RATIO} times its size"
        )
    wanted = [
        member
        for member in sorted(members, key=lambda member: member.filename)
        if not member.is_dir()
        and not any(is_hidden(part) and part != ".." for part in PurePosixPath(member.filename).parts)
        and PurePosixPath(member.filename).suffix.lower() in (*suffixes, ".zip", "")
    ]
    if not wanted:
        complain(path, f"the archive holds no {' or '.join(suffixes)} file")
    yield from (File(path + _IN_ARCHIVE + member.filename, f"{member.file_size}:{member.CRC}") for member in wanted)


def exists(path: str) -> bool:
    return Path(_split(path)[0]).exists()


def _split(path: str) -> tuple[str, str | None]:
    """The file on disk, and the member if the path leads into an archive."""
    end = path.lower().find(".zip" + _IN_ARCHIVE) + len(".zip")
    is_member = end >= len(".zip") and Path(path[:end]).is_file()
    return (path[:end], path[end + len(_IN_ARCHIVE) :]) if is_member else (path, None)


def read_bytes(path: str, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        on_disk, member = _split(path)
        status = Path(on_disk).stat()
        archive = _archive(on_disk, status.st_mtime_ns) if member else None
        size = archive.getinfo(member).file_size if archive and member else status.st_size
        if size > limit:
            raise BadInput(f"larger than the limit of {limit // 2**20} MiB")
        if not stat.S_ISREG(status.st_mode):
            raise BadInput("not a regular file")
        with archive.open(member) if archive and member else Path(path).open("rb") as file:
            data = file.read(size + 1)
    except OSError as error:
        raise BadInput(error.strerror or str(error)) from None
    except (zipfile.BadZipFile, zlib.error, KeyError, RuntimeError, EOFError) as error:
        cause = "it is password-protected" if "password" in str(error) else str(error)
        raise BadInput(f"cannot be read from its archive: {cause}") from None
    if not data:
        raise BadInput("the file is empty")
    return data


@lru_cache(maxsize=2)
def _archive(path: str, _modified: int) -> zipfile.ZipFile:
    # Kept open: reading the index again for each member would be quadratic.
    return zipfile.ZipFile(path)
