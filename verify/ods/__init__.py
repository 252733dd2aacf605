"""Op schemas from TableGen: those of a user's files, and the snapshot of the core dialects."""
