"""Makes one parse of several."""
