"""Runs the Python of a rule file so that it cannot get past a decision unseen."""
