"""Evidence, flexibility, simulated tests and the verdict."""
