"""Italian words without their endings, by the Snowball algorithm, which PostgreSQL's text search uses too."""

from functools import lru_cache

import Stemmer

from judgments_dagster.text.folding import unaccent


@lru_cache(maxsize=2**16)
def stem(word: str) -> str:
    """Of a word in lower case. It has no accents, since texts write "è", "é" and "e'" alike."""
    # A stemmer must not be shared between threads, and costs next to nothing without its own cache.
    return unaccent(Stemmer.Stemmer("italian", 0).stemWord(word))
