"""From a researcher's files to labelled counts."""
