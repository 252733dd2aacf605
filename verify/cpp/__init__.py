"""Runs C++ on the API model: the folds of a source file, and the code inside patterns."""
