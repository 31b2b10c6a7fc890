"""Reads a ruling: who won, and what it did to the decision under review."""

from typing import Literal

ReviewResult = Literal["upheld", "quashed", "ended", "referred"]
