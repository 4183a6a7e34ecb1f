"""Bounds and exact laws: pure functions of m, epsilon and the facts of a setting."""
