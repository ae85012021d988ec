"""The HTTP server: its routes, its queue and its page."""
