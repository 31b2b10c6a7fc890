"""Reads the portal's table of metadata."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from judgments_dagster.documents.courts import COURTS
from judgments_dagster.documents.identity import Identity
from judgments_dagster.exchange.tables import Record, read_table

_COURT, _NUMBER, _YEAR = "Codice autorità emittente", "Numero provvedimento", "Anno"
_VALUE = "Valore controversia"
_DECIMAL_COMMA = re.compile(r"(?:\d+|\d{1,3}(?:\.\d{3})+)(?:,\d+)?")
_DECIMAL_POINT = re.compile(r"(?:\d+|\d{1,3}(?:,\d{3})+)(?:\.\d+)?")
_CURRENCY = re.compile(r"[\s€'’]|eur(?:o)?", re.IGNORECASE)


def read_metadata(path: Path) -> Iterator[dict[str, Any]]:
    required = (_COURT, _NUMBER, _YEAR)
    # "1.234" is read as the file's other amounts are written.
    marks = {next(iter(readings)) for record in read_table(path, required) if len(readings := _readings(record)) == 1}
    for record in read_table(path, required):
        court = record.text(_COURT).upper()
        if court not in COURTS:
            raise record.error(_COURT, "is not the code of a tax court")
        name = Identity(court, record.whole_number(_NUMBER, 1), record.whole_number(_YEAR, 1900, 2100), None).name
        if not name:
            raise record.error(_NUMBER if record.is_empty(_NUMBER) else _YEAR, "is empty")
        link = record.text("external_link")
        yield {
            "name": name,
            "subject": record.text("Materia") or None,
            "value_eur": _amount(record, marks),
            "outcome": record.text("Esito giudizio") or None,
            "link": link if link.startswith(("https://", "http://")) else None,
        }


def _readings(record: Record) -> dict[str, float]:
    """The amount, by each decimal mark that it can be read with."""
    written = _CURRENCY.sub("", record.number_text(_VALUE))
    forms = {",": (_DECIMAL_COMMA, "."), ".": (_DECIMAL_POINT, ",")}
    return {
        mark: float(written.replace(thousands, "").replace(mark, "."))
        for mark, (form, thousands) in forms.items()
        if form.fullmatch(written)
    }


def _amount(record: Record, marks_in_file: set[str]) -> float | None:
    if record.is_empty(_VALUE):
        return None
    readings = _readings(record)
    if len(set(readings.values())) == 1:
        return next(iter(readings.values()))
    if readings and len(marks_in_file) == 1:
        return readings[next(iter(marks_in_file))]
    raise record.error(
        _VALUE, "could be thousands or decimals; write it with its cents" if readings else "is not an amount"
    )
