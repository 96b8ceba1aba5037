"""The model contract and the built-in model families."""
