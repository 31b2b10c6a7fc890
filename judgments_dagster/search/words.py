"""The words that the index holds and that a query looks for."""

from judgments_dagster.text.folding import NOT_A_WORD, fold, unaccent


def plain_words(text: str) -> str:
    """Lower case, no accents and no punctuation, so that "nullità" is "nullita" and "546/1992" is two words."""
    return NOT_A_WORD.sub(" ", unaccent(fold(text))).strip()


def facet(court_or_year: str | int) -> str:
    """A word that no text has. It lets the index narrow a search, which is quicker than filtering what it finds."""
    return f"@{court_or_year}"
