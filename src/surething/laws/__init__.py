"""Parameter-free tests of classical and quantum probability."""
