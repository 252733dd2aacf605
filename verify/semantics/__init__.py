"""What IR means: run-time values, the executor, loops, choice and refinement."""
