"""Loads the prompts from the top-level prompts/ folder."""

from functools import cache
from importlib.resources import files


@cache
def prompt(name: str) -> str:
    return (files("judgments_dagster.prompts") / f"{name}.txt").read_text("utf-8").strip()
