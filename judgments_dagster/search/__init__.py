"""Finds and ranks issues."""
