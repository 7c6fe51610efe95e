"""From text to formulas and rule files."""
