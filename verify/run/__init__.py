"""Finding rules, checking them in worker processes, and replaying counterexamples."""
