"""What a rule is, in any language, and the problem that it poses."""
