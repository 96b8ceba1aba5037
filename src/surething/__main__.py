"""Runs the command as `python -m surething`."""

from surething.cli import main

main(prog_name="surething")
