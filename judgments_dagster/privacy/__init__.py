"""What is personal in a judgment, and its masking."""

from judgments_dagster.privacy.codes import mask

__all__ = ["mask"]
