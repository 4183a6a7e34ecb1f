"""Statistics: the numbers that a trial records. None of them knows epsilon."""
