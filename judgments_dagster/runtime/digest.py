"""Fingerprints of data, and of the code that computed it."""

import hashlib
from functools import cache
from pathlib import Path


def digest(*parts: str | bytes) -> str:
    joined = b"\0".join(part.encode() if isinstance(part, str) else part for part in parts)
    return hashlib.blake2b(joined, digest_size=12).hexdigest()


@cache
def code_digest(*patterns: str) -> str:
    """Changes with any of the package's files that match, so that no one has to remember to raise a version."""
    package = Path(__file__).parents[1]
    return digest(*(path.read_bytes() for pattern in patterns for path in sorted(package.glob(pattern))))
