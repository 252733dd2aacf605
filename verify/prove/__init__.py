"""Turns the paths of a rule into obligations, and settles each with a proof or a counterexample."""
