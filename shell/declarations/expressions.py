"""Commands for multiword expressions."""
