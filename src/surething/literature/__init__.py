"""The published studies and numbers, recomputed."""
