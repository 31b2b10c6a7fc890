"""Opens the corpus for a command, and imports it only then."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import typer

from judgments_dagster.cli.output import progress_bars, warn

if TYPE_CHECKING:
    from judgments_dagster.corpus import Corpus
    from judgments_dagster.stages.run import Progress


def open_corpus() -> "Corpus":
    from judgments_dagster.corpus import Corpus

    return Corpus.open()


@contextmanager
def running() -> Iterator[tuple["Corpus", "Progress"]]:
    """For the commands that run stages."""
    try:
        with open_corpus() as corpus, progress_bars() as progress:
            yield corpus, progress
    except KeyboardInterrupt:
        warn("Interrupted. Finished work is kept; run the command again to go on.")
        raise typer.Exit(130) from None
