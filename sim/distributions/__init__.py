"""Distributions of points: each maps random words to a point."""
