"""States, steps and the compiled kernels that evolve them."""
