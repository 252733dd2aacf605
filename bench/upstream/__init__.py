"""Measures the reading of C++ on a checkout of LLVM 21.1.8."""
