"""From a file to a judgment: clean text, identity, sections and outcome."""
