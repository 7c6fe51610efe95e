"""Grammar, formulas and the model checker. Knows no file format."""
