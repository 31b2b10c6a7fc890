"""Numbers, years and dates as citations write them. The patterns expect folded text."""

import re
from datetime import date

MONTHS = (
    *("gennaio", "febbraio", "marzo", "aprile", "maggio", "giugno"),
    *("luglio", "agosto", "settembre", "ottobre", "novembre", "dicembre"),
)
_MONTH_NUMBERS = {month[:3]: number for number, month in enumerate(MONTHS, 1)}
_ROMAN_MONTHS = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
_MONTH_NUMBERS |= {month: number for number, month in enumerate(_ROMAN_MONTHS, 1)}
FIRST_YEAR, LAST_YEAR = 1861, 2039

# "n.", "nn.", "n°", "nr.", "numero", and the slips "n,." and "n.."
NUMBER_SIGN = r"(?:numer[oi]|num|nn|nr|n\.?ri|n\.?ro|no(?=\.)|n)(?![a-z])[\s.,°^:]*+"
YEAR = r"(?:18[6-9]\d|19\d\d|20[0-3]\d)(?!\d)"
DATE = (
    r"(?P<day>[0-2]?\d|3[01])(?:"
    r"(?:\s?[./\\-]\s{0,3}(?P<month>0?[1-9]|1[0-2])\s?[./\\-]\s{0,3})"
    rf"|[./-](?P<roman_month>{'|'.join(_ROMAN_MONTHS)})[./-]"
    rf"|[°o]?[\s./-]*+(?P<month_name>{'|'.join(MONTHS)}|genn?|febb?r?|mar|apr|mag|giu|lug|ago|sett?|ott|nov|dic)"
    r"[\s.,/-]*+(?:del\s++)?"
    rf")(?P<date_year>{YEAR}|'?\d\d(?![\d/]))"
)


def pattern(expression: str) -> re.Pattern[str]:
    # ASCII, so that no digit of another script reaches an identifier.
    return re.compile(expression, re.ASCII)


def full_year(written: str) -> int | None:
    """1992 from "1992", "92", "'92" or "992"; None where the digits are no year."""
    digits = written.lstrip("'")
    if len(digits) == 2:
        return int(digits) + (2000 if int(digits) <= LAST_YEAR % 100 - 9 else 1900)
    if len(digits) == 3 and digits[0] == "9":
        return 1000 + int(digits)
    return int(digits) if len(digits) == 4 and FIRST_YEAR <= int(digits) <= LAST_YEAR else None


def read_date(match: re.Match[str]) -> tuple[int | None, str | None]:
    """The year and the ISO date of a match of DATE. A day that does not exist still gives its year."""
    year = full_year(match["date_year"])
    month = int(match["month"] or _MONTH_NUMBERS[match["roman_month"] or match["month_name"][:3]])
    try:
        return year, date(year or 0, month, int(match["day"])).isoformat()
    except ValueError:
        return year, None


def plain_number(written: str) -> str:
    return written.replace(".", "").lstrip("0") or "0"
