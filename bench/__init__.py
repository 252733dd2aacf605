"""Measures the speed and memory of the commands. `make bench` runs it."""
