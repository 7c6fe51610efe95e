"""The interactive shell: a thin layer on the API."""
