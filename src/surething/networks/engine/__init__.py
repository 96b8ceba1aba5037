"""Plan once, contract many times: sums of products of tables, over flat arrays and numbered variables."""
