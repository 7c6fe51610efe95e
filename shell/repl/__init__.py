"""The interactive shell. It remembers what was typed, and leaves the work to the workflows."""
