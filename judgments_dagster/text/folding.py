"""Normal forms of text, for comparing and looking up."""

import re
import unicodedata

NOT_A_WORD = re.compile(r"[\W_]+")
# Each replacement is one character long, so that an offset in the folded text holds in the original.
_PLAIN = {"’‘`´": "'", "–—‑‐−\ufffe": "-", "º": "°", "\xa0\u2009\u202f": " ", "İ": "i"}
_REPLACEMENTS = [(fancy, plain) for fancies, plain in _PLAIN.items() for fancy in fancies]
_DECOMPOSED = re.compile("[aeiou][\u0300\u0301]")


def fold(text: str) -> str:
    """The text in lower case with plain punctuation, of the same length. `typography.plain` goes further."""
    for fancy, plain in () if text.isascii() else _REPLACEMENTS:
        text = text.replace(fancy, plain)
    text = text.replace("\r", " ").lower()
    if "\u0300" in text or "\u0301" in text:
        # Italian's accents end a word, so a space can make up the length.
        text = _DECOMPOSED.sub(lambda letter: unicodedata.normalize("NFC", letter[0]) + " ", text)
    return text


def unaccent(folded: str) -> str:
    """Italian's accents taken off, keeping the length."""
    for accented, plain in zip("àèéìíòóùú", "aeeiioouu", strict=True):
        folded = folded.replace(accented, plain)
    return folded


def name_key(name: str) -> str:
    """The same for a name in any case, with any accents, spaces and punctuation."""
    return "".join(filter(str.isalnum, unaccent(fold(name))))
