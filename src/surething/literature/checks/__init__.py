"""Published numbers beside the product's own. Each module's `checks(seed)` yields records of the table `checks`."""
