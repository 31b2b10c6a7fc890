"""The sides of a tax case."""

from typing import Literal

Side = Literal["taxpayer", "tax_authority", "other"]
SIDES: tuple[Side, ...] = ("taxpayer", "tax_authority", "other")


def opponent(side: Side) -> Side:
    return "taxpayer" if side == "tax_authority" else "tax_authority" if side == "taxpayer" else "other"
