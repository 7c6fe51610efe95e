"""`python -m arcwise` is the `arcwise` command."""

from arcwise.shell.main import run

run()
