"""The help text, read from the config files so that it cannot fall behind them."""

import re
import textwrap
from pathlib import Path

import yaml

from sim.config.composition import CONF, Library

_USAGE = """\
pacsim measures how often a learner really fails, and sets that against the theory's bounds.

  python -m sim experiment=rectangle_2d [key=value ...]   run an experiment
  python -m sim -m experiment=rectangle_nd d=1,2,5        sweep: one job for each value
  python -m sim load=FOLDER [claim=FORMULA]               report on a saved run again
  python -m sim experiment=circle --help                  show all of an experiment's keys
  python -m sim --config-dir FOLDER experiment=mine       use FOLDER/experiment/mine.yaml"""

_WIDTH = 100


def help_text(library: Library) -> str:
    experiments = {name: question(path) for name, path in library.options("experiment").items()}
    groups = {
        name: ", ".join(library.options(name))
        for name in ("distribution", "learner", "target", "executor")
    }
    sections = {
        "Experiments": experiments,
        "Keys of every experiment": documented_keys(CONF / "config.yaml"),
        "Keys of experiments that run trials": documented_keys(CONF / "study" / "simulation.yaml"),
        "Parts, chosen as in distribution=gaussian": groups,
    }
    return "\n\n".join([_USAGE, *(_section(*pair) for pair in sections.items())])


def question(path: Path) -> str:
    try:
        return str(yaml.safe_load(path.read_text(encoding="utf-8"))["question"])
    except (yaml.YAMLError, UnicodeDecodeError, KeyError, TypeError):
        return ""


def documented_keys(path: Path) -> dict[str, str]:
    """Each `key: default  # meaning` of a file, with nested keys spelt out."""
    keys, parent = {}, ""
    for line in path.read_text(encoding="utf-8").splitlines():
        if found := re.fullmatch(r"( *)(\w+):(.*?)(?:  # (.*))?", line):
            indent, name, default, meaning = found.groups()
            parent = parent if indent else f"{name}."
            if meaning:
                shown = (
                    "" if default.strip() in ("null", "{}", "[]", "") else f" [{default.strip()}]"
                )
                keys[parent + name if indent else name] = meaning + shown
    return keys


def _section(title: str, entries: dict[str, str]) -> str:
    lines = [
        textwrap.fill(f"  {name:<21} {text}", _WIDTH, subsequent_indent=" " * 24)
        for name, text in entries.items()
    ]
    return "\n".join([f"{title}:", *lines])
