"""Whole functions: reading them, passing them through a compiler, and the problem that a pair poses."""
