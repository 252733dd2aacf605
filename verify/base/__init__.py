"""What IR is made of and checked with: the state of a run, faults, releases, `int64_t` and `SmallVector`."""
