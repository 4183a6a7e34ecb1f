"""The command line."""

FAILED, BAD_INPUT, STOPPED = 1, 2, 130
"""Its exit codes, besides 0."""
