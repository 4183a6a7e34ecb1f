"""Runs trials: plans split into work units, whose tallies add. It never asks what it runs."""
