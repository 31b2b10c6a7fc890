"""Measures extractions with the paper's protocol."""
