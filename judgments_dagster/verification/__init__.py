"""The hallucination filter: holds every citation and statement of an extraction against the judgment's own text."""

from judgments_dagster.verification.filter import Verified, verify, verify_judgment
from judgments_dagster.verification.verdict import MARKER, Verdict
from judgments_dagster.verification.whitelist import Whitelist, load_whitelist

__all__ = ["MARKER", "Verdict", "Verified", "Whitelist", "load_whitelist", "verify", "verify_judgment"]
