"""What every layer shares: errors, array types, compilation, threads and progress."""
