"""Run folders: what is in them, and how they are written, guarded and reopened."""
