"""Keeps results from run to run. Whatever is wrong with an entry, it counts as missing."""
