"""The filters that several commands take."""

from typing import Annotated

import typer

Year = Annotated[int | None, typer.Option(min=1900, max=2100, help="Only judgments of this year.")]
Court = Annotated[str | None, typer.Option(help="Only this court: a place (Napoli, Campania) or a code (V10).")]
Degree = Annotated[int | None, typer.Option(min=1, max=2, help="Only courts of this degree.")]
Outcome = Annotated[str | None, typer.Option(help="Only issues in favour of: taxpayer, tax_authority or other.")]
Subject = Annotated[
    str | None, typer.Option(help="Only judgments whose subject in the portal's metadata contains this.")
]
Limit = Annotated[int, typer.Option(min=1, max=1000, help="How many to show.")]
