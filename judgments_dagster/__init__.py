"""Splits Italian tax judgments into legal issues, and keeps only the citations that the judgment supports."""
