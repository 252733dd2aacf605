"""Each way of writing a rewrite, turned into a problem for the engine."""
