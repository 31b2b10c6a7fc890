"""The hallucination filter: judges every citation of an extraction against the judgment's own text."""

from judgments_dagster.verification.filter import MARKER, Verified, verify
from judgments_dagster.verification.verdict import Verdict
from judgments_dagster.verification.whitelist import Whitelist, load_whitelist

__all__ = ["MARKER", "Verdict", "Verified", "Whitelist", "load_whitelist", "verify"]
