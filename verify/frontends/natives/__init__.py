"""Helper functions whose C++ is outside the pattern file: the ones that are shipped, and calling any."""
