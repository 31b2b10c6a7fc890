"""The reading room, its JSON twin and the MCP server: three ways to read the same views of a corpus."""
