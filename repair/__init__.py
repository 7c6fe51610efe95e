"""Changes trees: edits, rule application, scoring, learning, relabelling, combining."""
