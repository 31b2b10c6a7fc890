"""The filters that several commands take."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

Limit = Annotated[int, typer.Option(min=1, max=1000, help="How many to show.")]
Offset = Annotated[int, typer.Option(min=0, help="How many to pass over, for a later page.")]
_FILTERS = {
    "year": Annotated[int | None, typer.Option(min=1900, max=2100, help="Only judgments of this year.")],
    "court": Annotated[
        str | None, typer.Option(help="Only this court: a place (Napoli, Campania), a code (V10) or Cassazione.")
    ],
    "degree": Annotated[
        int | None, typer.Option(min=1, max=3, help="Only courts of this degree. The Cassazione is 3.")
    ],
    "outcome": Annotated[str | None, typer.Option(help="Only issues in favour of: taxpayer, tax_authority or other.")],
    "subject": Annotated[
        str | None, typer.Option(help="Only judgments whose subject in the portal's metadata contains this.")
    ],
    "extractor": Annotated[
        str | None,
        typer.Option(metavar="NAME", help="This extractor's issues in place of the current ones. `status` lists them."),
    ],
}


def with_filters(command: Callable[..., None]) -> Callable[..., None]:
    """Shows Typer an option for each filter, in place of the command's `**filters`."""

    @wraps(command)
    def filtered(**arguments: Any) -> None:
        command(**arguments)

    *own, _ = inspect.signature(command).parameters.values()
    added = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=option)
        for name, option in _FILTERS.items()
    ]
    filtered.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
    filtered.__annotations__ = {parameter.name: parameter.annotation for parameter in (*own, *added)}
    return filtered
