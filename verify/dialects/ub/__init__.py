"""The ub dialect."""
