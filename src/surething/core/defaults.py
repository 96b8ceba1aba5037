"""Defaults that the command's help states. This module imports nothing, so that the help stays instant."""

SEED = 2009
ALPHA = 0.05

NETWORK_MEMORY = 2.0
"""Gigabytes that one query to a network may use."""
