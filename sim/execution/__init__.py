"""Where work units run, and how their tallies are gathered and kept."""
