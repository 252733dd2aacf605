"""Readers of the languages that users write in."""
