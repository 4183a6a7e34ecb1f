"""The answer in words. An experiment lists the modules of this package under `answers`.

Each has `answer(result) -> list[str]`. It reads the result's tables, and may add one of its own.
"""
