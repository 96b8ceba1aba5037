"""Hierarchical Bayesian fits: participants differ, and their parameters come from one population."""
