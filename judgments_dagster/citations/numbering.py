"""Numbers, years and dates as citations write them. The patterns expect folded text."""

import re
from datetime import date
from functools import lru_cache

from judgments_dagster.citations.grammar import any_of, fragment, words

MONTHS = (
    *("gennaio", "febbraio", "marzo", "aprile", "maggio", "giugno"),
    *("luglio", "agosto", "settembre", "ottobre", "novembre", "dicembre"),
)
ORDINALS = (
    *("primo", "secondo", "terzo", "quarto", "quinto", "sesto", "settimo", "ottavo", "nono", "decimo"),
    *("undicesimo", "dodicesimo", "tredicesimo", "quattordicesimo", "quindicesimo", "sedicesimo"),
    *("diciassettesimo", "diciottesimo", "diciannovesimo", "ventesimo"),
)
CARDINALS = ("uno", "due", "tre", "quattro", "cinque", "sei", "sette", "otto", "nove", "dieci", "undici", "dodici")
_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
ROMANS = [tens + units for tens in ("", "x", "xx", "xxx") for units in _UNITS][1:]
FEMININE_ORDINALS = [ordinal[:-1] + "a" for ordinal in ORDINALS[:10]]
_VALUES = {
    word: str(n) for series in (ORDINALS, FEMININE_ORDINALS, CARDINALS, ROMANS) for n, word in enumerate(series, 1)
}
_MONTH_NUMBERS = {month[:3]: number for number, month in enumerate(MONTHS, 1)}
FIRST_YEAR, LAST_YEAR = 1861, 2039

ORDINAL_WORD = any_of(ORDINALS)
FEMININE_ORDINAL = any_of(FEMININE_ORDINALS)
ROMAN = r"(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3})(?![a-z'])"
YEAR = r"(?:18[6-9]\d|19\d\d|20[0-3]\d)(?!\d)"
MONTH_NAME = any_of({name for month in MONTHS for name in (month, month[:3])} | {"genn", "febb", "febbr", "sett"})
NUMBER_SIGN = fragment(rf"""
    (?: n\.r[io]                # n.ri
      | {words("number_sign_slip")} (?=\.\s?\d+(?:/\d|\sdel))  # no. 546/92, m. 546 del 1992
      | {words("number_sign")}  # n., nn., n°, numero
    ) [\s.,°^:]*+
""")
DATE = fragment(rf"""
    (?P<day> [0-2]?\d | 3[01] )
    (?: \s?[./\\-]\s{{0,3}} (?P<month> 0?[1-9] | 1[0-2] ) \s?[./\\-]\s{{0,3}}  # 31/12/1992, 31.12.92
      | [./-] (?P<roman_month> {any_of(ROMANS[:12])} ) [./-]                  # 31.XII.1992
      | [°o]? [\s./-]*+ (?P<month_name> {MONTH_NAME} ) [\s.,/-]*+ (?:del\s++)?  # 1° dic. 1992
    )
    (?P<date_year> {YEAR} | ['0]?\d\d(?![\d/]) )
""")
# A date that gives only its year.
VAGUE_DATE = fragment(rf"""
    (?: {words("blanked")} [\s./]{{1,2}} (?:mm|xx) [\s./]{{1,2}}  # DD/MM/2019, as anonymisation leaves it
      | (?:\d\d?-\d\d?\s)? {any_of(MONTHS)} \s              # febbraio 2022, 5-27 dicembre 2011
    )
    (?P<vague_year> {YEAR} | \d\d(?![\d/]) )
""")


def pattern(expression: str) -> re.Pattern[str]:
    # ASCII, so that no digit of another script reaches an identifier.
    return re.compile(expression, re.ASCII)


@lru_cache(maxsize=512)
def full_year(written: str) -> int | None:
    """1992 from "1992", "92", "'92", "092" or "992"; None where the digits are no year."""
    digits = written.lstrip("'")
    if len(digits) == 2 or (len(digits) == 3 and digits[0] == "0" and digits != "000"):  # L. 250/000 is in lire
        return int(digits) + (2000 if int(digits) <= LAST_YEAR % 100 - 9 else 1900)
    if len(digits) == 3 and digits[0] == "9":
        return 1000 + int(digits)
    return int(digits) if len(digits) == 4 and FIRST_YEAR <= int(digits) <= LAST_YEAR else None


def read_date(match: re.Match[str]) -> tuple[int | None, str | None]:
    """The year and the ISO date of a match of DATE. A day that does not exist still gives its year."""
    year = full_year(match["date_year"])
    month = int(match["month"] or _VALUES.get(match["roman_month"]) or _MONTH_NUMBERS[match["month_name"][:3]])
    try:
        return year, date(year or 0, month, int(match["day"])).isoformat()
    except ValueError:
        return year, None


def plain_number(written: str) -> str:
    return written.replace(".", "").replace(" ", "").lstrip("0") or "0"


def in_digits(written: str) -> str:
    """The "5" of "05", "v", "quinto", "quinta" and "cinque". Anything else stays."""
    return plain_number(written) if written.isdigit() else _VALUES.get(written, written)
