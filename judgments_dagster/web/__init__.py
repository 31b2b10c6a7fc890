"""The reading room: a read-only site, rendered on the server."""
