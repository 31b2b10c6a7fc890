"""What `Corpus` does, one module for each kind of work."""
