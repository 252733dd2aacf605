"""Results on the real compiler: lit tests, replay and conformance."""
