"""Targets: each turns a description, such as a mass, into the concept that labels examples."""
