"""Defaults that the command's help states. This module imports nothing, so that the help stays instant."""

SEED = 2009
ALPHA = 0.05
