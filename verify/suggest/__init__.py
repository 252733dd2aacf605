"""Finds a precondition under which a refuted rule is proved."""
