"""Learners, one to a module. Each is written once, for plain trials, rare events and replay."""
