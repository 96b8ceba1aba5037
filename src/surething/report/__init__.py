"""Results, and how they look in a terminal, a figure and a page."""
