"""Finds the runs of the compiler in a lit test. Its RUN lines are followed on paper, and never run."""
