"""The one way out: what is personal in one judgment, and its masking in any text that came from that judgment."""

import re
from dataclasses import dataclass

from judgments_dagster.privacy.codes import mask

_PADDED = re.compile(r"(\[[A-Z]{1,2}\])(?:\n?\*)*")


@dataclass(frozen=True)
class Masker:
    """Without a record it masks what needs no knowledge of the judgment, such as tax codes."""

    record: str = ""  # all that it knows, in the form that is stored
    is_on: bool = True

    def text(self, text: str) -> str:
        """Of the same length, so that offsets hold: "[A]********" for a person, and stars for the rest."""
        return mask(text) if self.is_on else text

    def prose(self, prose: str) -> str:
        """For text that no offset points into: a person is "[A]"."""
        return without_padding(self.text(prose)) if self.is_on else prose

    def only_personal(self, query: str) -> bool:
        """Whether a search asks for nothing but this judgment's personal data."""
        shown = self.text(query.upper())
        return shown != query.upper() and not re.search(r"[^\W_]{3}", shown)


UNMASKED = Masker(is_on=False)


def find_masker(text: str, *, masked: bool = True) -> Masker:
    """From a judgment's whole text, cover included."""
    return Masker() if masked else UNMASKED


def without_padding(masked: str) -> str:
    """A piece of `Masker.text` as `Masker.prose` would give it."""
    return _PADDED.sub(r"\1", masked) if "]" in masked else masked
