"""`verify tv` and `verify opt`: from files to a result for each function."""
