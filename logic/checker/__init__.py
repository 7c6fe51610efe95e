"""The model checker: where formulas are true."""
