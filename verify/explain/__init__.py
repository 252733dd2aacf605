"""Turns a finished proof into an argument that a person can follow. No verdict depends on it."""
