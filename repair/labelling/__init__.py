"""A second-stage labeller of dependency relations."""
