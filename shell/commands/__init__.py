"""One module for each command, with its arguments in `declare` and its body in `run`.

The docstring of `declare` is the command's help: a summary, a blank line, and examples. Whatever is
slow to load is imported inside `run`, so that `--help` is instant.
"""

# In the order that `arcwise --help` lists them.
COMMANDS = (
    *("query", "shell", "explain", "draw", "stats", "keyness", "completion"),
    *("check", "test", "rules", "repair", "score"),
    *("parse", "learn", "relabel", "combine", "convert", "mwe"),
)
