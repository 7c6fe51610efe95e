"""Commands that learn from a parser's errors."""
