"""Commands that change formats."""
