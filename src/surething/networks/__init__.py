"""Classical and quantum-like Bayesian networks."""
