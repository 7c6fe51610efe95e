"""Two versions of one text: alignment and scores."""
