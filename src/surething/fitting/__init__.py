"""Global maximum likelihood, intervals and hierarchical fits."""
