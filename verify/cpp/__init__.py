"""Evaluates the C++ inside patterns on the API model."""
