import importlib.util

from sim.kernels import binding

PARTS = """
from sim.kernels.binding import jit

SCALE = {scale}

@jit
def inner(x):
    return x + {offset}

@jit
def outer(x):
    return SCALE * inner(x)
"""


def fresh_loop(folder, **numbers):
    """As a new process would get it, after the file was edited."""
    path = folder / "edited_parts.py"
    source = PARTS.format(**numbers)
    if not path.exists() or path.read_text() != source:
        path.write_text(source)
    module = importlib.util.module_from_spec(importlib.util.spec_from_file_location("p", path))
    exec(compile(source, path, "exec"), vars(module))
    return binding.bind_cached(cached_template, part=module.outer)


part = binding.HOLE


def cached_template(x):
    return part(x)


def test_an_edited_part_never_runs_stale_code(tmp_path):
    assert fresh_loop(tmp_path, scale=2, offset=1)(10) == 22
    assert fresh_loop(tmp_path, scale=2, offset=5)(10) == 30
    assert fresh_loop(tmp_path, scale=3, offset=5)(10) == 45


def test_an_unchanged_part_is_loaded_from_disk(tmp_path):
    fresh_loop(tmp_path, scale=7, offset=1)(10)
    again = fresh_loop(tmp_path, scale=7, offset=1)
    assert again(10) == 77
    assert sum(again.stats.cache_hits.values()) == 1
