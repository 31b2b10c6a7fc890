"""From a judgment to its issues: by a model, or by rules."""
