"""The real compiler, as a subprocess."""
