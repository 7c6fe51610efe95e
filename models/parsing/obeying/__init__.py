"""Parsing that is bound by a rule file. The model checker judges every candidate tree."""
