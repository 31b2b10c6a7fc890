"""Text files as people save them."""

import unicodedata

from charset_normalizer import from_bytes

from judgments_dagster.errors import BadInput


def decode(data: bytes) -> str:
    best = from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0, preemptive_behaviour=False
    ).best()
    if best is None:
        raise BadInput("not text in UTF-8, UTF-16 or Windows-1252")
    return unicodedata.normalize("NFC", str(best).removeprefix("\ufeff")).replace("\r\n", "\n").replace("\r", "\n")
