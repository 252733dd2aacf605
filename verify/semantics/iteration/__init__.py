"""Loops: the one primitive, and the ways to work out what it gives."""
