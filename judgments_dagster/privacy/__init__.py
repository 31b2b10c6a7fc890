"""What is personal in a judgment, and its masking."""

from judgments_dagster.privacy.masker import UNMASKED, Masker, find_masker, without_padding

__all__ = ["UNMASKED", "Masker", "find_masker", "without_padding"]
