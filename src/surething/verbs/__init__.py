"""The public functions: each reads its input, calls the numerics and returns results."""
