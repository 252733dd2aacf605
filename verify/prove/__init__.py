"""The engine. It settles a problem with a proof or with counterexamples, whichever front end states it."""
