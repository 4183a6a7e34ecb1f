"""Hypothesis classes. All that is known about a class lives in its one module."""
