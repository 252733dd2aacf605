"""The interpreter: looking names up, resolving overloads, and running expressions and statements."""
