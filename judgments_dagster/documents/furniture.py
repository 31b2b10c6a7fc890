"""Finds what a page adds to a judgment's words: stamps, watermarks, signatures, footers and page numbers.

A PDF loses these when it is read. A text file keeps them, so whatever quotes or sends its text takes them out here.
"""

import re
from collections.abc import Iterator

from judgments_dagster.documents.stamps import find_stamps
from judgments_dagster.text.typography import Edit, Plain, plain

WATERMARK = re.compile(r"Corte di Cassazione\s*[-–]\s*copia non ufficiale")
SIGNATURE = re.compile(r"Firmato Da:.{0,300}?Emesso Da:.{0,300}?Serial#: ?\w+")
# One of the four lines of the Cassazione's stamp. It stands in the right margin, so nothing follows it on its line.
REGISTRY_STAMP = re.compile(
    r"(?:Numero (?:registro generale|sezionale|di raccolta generale) +\d+/\d{4}|Data pubblicazione +\d\d/\d\d/\d{4})"
    r"(?=[ \t\r]*$)",
    re.MULTILINE,
)
_REGISTER = r"(?:(?:Ric\.?|[Nn]\.|R\.?G\.?N?\.?|RGN)[ ]*+){0,3}\d{1,6}/\d{2,4}(?:[ ]*+R\.?G\.?N?\.?)?"
_NAME = r"(?:[ ]{1,3}(?:[A-Z][\w.'’]*|d[aeio][\w.'’]*)){0,5}"
_PAGE = r"(?:[Pp]ag(?:ina|\.)?[ ]*+)?\d{1,3}(?:[ ]di[ ]\d{1,3})?"
_FOOTER = rf"""
    (?:{_REGISTER}[ \t–-]*+)?Cons(?:\.|igliere)?[ ]?(?i:est|rel)(?:\.|ensore)?:?{_NAME}  # R.G. 1/2023 Cons. est. A. Bi
    | Ric\.[ ]\d{{4}}[ ]n\.[ ]\d+[ ]sez\.[ ]\w+[ ]-[ ]ud\.[ ][\d-]+  # Ric. 2019 n. 01234 sez. MT - ud. 01-02-2021
"""
FOOTER = re.compile(rf"(?:\d{{1,3}}[ \t]++)?(?:{_FOOTER})(?:[ \t–-]*+{_PAGE})?", re.VERBOSE)
_PAGE_BREAK = r"---[ ]Pagina[ ]\d+[ ]---"  # a converter's
_LINE = re.compile(
    rf"""\n(?:
        [ \t]*+(?:
            (?:[Pp]ag(?:ina|\.)?[ ]*+)?\d{{1,3}}[ ]di[ ]\d{{1,3}}  # 2 di 8
            | Pag(?:ina|\.)[ ]*+\d{{1,3}}
            | {_PAGE_BREAK}
            | \d{{1,3}}(?=\s*{_PAGE_BREAK})
            | {FOOTER.pattern}(?:\s+\d{{1,3}})?
        )
        | [ ]{{20,}}+-?[ ]?\d{{1,3}}[ ]?-?  # centred
    )(?=[ \t\r]*(?:\n|\Z))""",
    re.VERBOSE,
)


def without_furniture(text: str) -> str:
    """What to quote or send of a judgment's text, or of a stretch of it: its own words, whole and in plain letters."""
    return plain(Plain(text, [Edit(start, end, "") for start, end in _spans(text)]).text).text


def blank_furniture(text: str) -> str:
    """The text with spaces for its furniture, so that its offsets hold."""
    return Plain(text, [Edit(start, end, " " * (end - start)) for start, end in _spans(text)]).text


def _spans(text: str) -> Iterator[tuple[int, int]]:
    yield from (stamp.match.span() for stamp in find_stamps(text))
    for pattern, sign in ((WATERMARK, "copia non"), (SIGNATURE, "Serial#")):
        yield from (found.span() for found in (pattern.finditer(text) if sign in text else ()))
    if "Numero " in text or "Data pubblicazione " in text:
        yield from (found.span() for found in REGISTRY_STAMP.finditer(text) if not _is_cited(text, found.start()))
    yield from ((found.start(), found.end() - 1) for found in _LINE.finditer("\n" + text))


def _is_cited(text: str, start: int) -> bool:
    return text[max(0, start - 2) : start].endswith((", ", "("))
