"""Tunes the garbage collector, in the processes that are the product's own."""

import gc


def collect_seldom() -> None:
    gc.set_threshold(50_000)  # imports and stages make many short-lived objects, and few cycles
