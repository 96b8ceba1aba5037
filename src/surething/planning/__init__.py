"""Simulation, recovery and power."""
