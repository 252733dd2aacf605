"""Reads C++ without a build: its files, their macros, their syntax and what they declare."""
