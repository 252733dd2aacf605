"""The interpretations of a term, as lemmas and as SMT-LIB text."""
