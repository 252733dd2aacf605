"""The source IR of a rule, made on demand."""
