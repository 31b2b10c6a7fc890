"""Italian text itself: folding, normal forms and names in running text."""
