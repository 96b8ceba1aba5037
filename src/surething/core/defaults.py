"""Defaults that the command's help states. This module imports nothing, so that the help stays instant."""

SEED = 2009
ALPHA = 0.05

NETWORK_MEMORY = 2.0
"""Gigabytes that one query to a network may use."""
LATENT_STUDY = "shafir-tversky1992"

DESIGN = "faces-2016"
POWER = 0.8
POWER_STUDIES, MOST_STUDIES = 400, 1_000_000
SPREAD = 0.1

CHAINS, DRAWS = 4, 1000
"""Of a hierarchical fit."""
