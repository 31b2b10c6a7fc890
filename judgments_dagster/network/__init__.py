"""The citation network: its nodes, and the questions that it answers."""
