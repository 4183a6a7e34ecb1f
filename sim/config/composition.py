"""Compose an experiment's config with Hydra, and put Hydra's complaints in one line."""

import copy
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

import yaml
from hydra import compose, initialize_config_dir
from hydra.core.global_hydra import GlobalHydra
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.singleton import Singleton
from hydra.errors import HydraException, MissingConfigException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from sim.errors import InputError, suggest
from sim.invocation import key_of

_PACKAGE = Path(__file__).parents[1]
CONF = _PACKAGE / "conf" if (_PACKAGE / "conf").is_dir() else _PACKAGE.parent / "conf"
"""Inside the package once it is installed, and beside it in a checkout."""

NO_EXPERIMENT = "name an experiment, such as experiment=rectangle_2d; --help lists them"

_FORMULAS = ("claim", "claim_risk", "claim_m")
_HYDRA_ERRORS = (HydraException, OmegaConfBaseException, yaml.YAMLError, UnicodeDecodeError)

Tree = dict[str, Any]

_composed: dict[object, Tree] = {}


class Library:
    """The config files in reach: the built-in ones, and those in a user's folder."""

    def __init__(self, config_dir: str | Path | None = None) -> None:
        self.own = Path(config_dir).resolve() if config_dir else None
        if self.own is None:
            return
        if not self.own.is_dir():
            raise InputError(f"--config-dir {config_dir} is not a folder: give the right path")
        for built_in in CONF.rglob("*.yaml") if self.own != CONF else ():
            if (twin := self.own / built_in.relative_to(CONF)).exists():
                raise InputError(f"{twin} is named like a built-in file: rename it")
        if str(self.own) not in sys.path:
            sys.path.append(str(self.own))

    def options(self, group: str) -> dict[str, Path]:
        """The files of a config group, by name. Empty if there is no such group."""
        folders = [folder / group for folder in (CONF, self.own) if folder and group.isidentifier()]
        return {path.stem: path for folder in folders for path in sorted(folder.glob("*.yaml"))}

    def overrides(self, words: Sequence[str]) -> list[str]:
        """The words as Hydra takes them."""
        search = [f"hydra.searchpath=[{quoted(f'file://{self.own}')}]"] if self.own else []
        return [*search, *map(_as_override, words)]

    def compose(self, words: Sequence[str]) -> Tree:
        """The config, unresolved, with Hydra's own under the key `hydra`."""
        # Composing is slow, and a notebook asks for the same experiment again and again.
        files = [*CONF.rglob("*.yaml"), *(self.own.glob("*/*.yaml") if self.own else ())]
        key = (*words, hash(tuple((path, path.stat().st_mtime_ns) for path in files)))
        if key not in _composed:
            with self.hydra(words):
                config = compose("config", self.overrides(words), return_hydra_config=True)
            _composed[key] = cast(Tree, OmegaConf.to_container(config))
        return copy.deepcopy(_composed[key])

    @contextmanager
    def hydra(self, words: Sequence[str]) -> Iterator[Any]:
        """A Hydra of our own. One that the calling program has set up is put back afterwards."""
        theirs = Singleton._instances.pop(GlobalHydra, None)
        try:
            with initialize_config_dir(str(CONF), version_base="1.3"):
                try:
                    yield GlobalHydra.instance().hydra
                except _HYDRA_ERRORS as error:
                    raise InputError(self._explain(error, words)) from None
        finally:
            if theirs:
                Singleton._instances[GlobalHydra] = theirs

    def _explain(self, error: Exception, words: Sequence[str]) -> str:
        text = str(error)
        if isinstance(error, MissingConfigException) and "/" in (error.missing_cfg_file or ""):
            group, _, name = str(error.missing_cfg_file).rpartition("/")
            if name and self.own and (self.own / f"{name}.yaml").exists():
                return f"{self.own / name}.yaml is in the wrong place: move it into {group}/ there"
            if group.startswith("hydra/"):
                return f"{group} '{name}' is not installed: see the extras in the README"
            return f"there is no {group} '{name}': {suggest(name, self.options(group))}"
        if found := re.search(r"Could not override '([^']+)'", text):
            key = found[1]
            others = [word for word in words if key_of(word) in ("experiment", *self._groups(key))]
            if not others:
                return NO_EXPERIMENT
            return unknown_key(key, compose("config", self.overrides(others)))
        if found := re.search(r"Ambiguous value for argument '([^=]+)=([^']*)'", text):
            key, value = found.groups()
            return (
                f"{key}={value} has a comma: write {key}=[{value}] for a list, or add -m to sweep"
            )
        return "the config is wrong: " + " ".join(text.split("Config search path")[0].split())

    def _groups(self, key: str) -> list[str]:
        return [key.partition(".")[0]] if "." in key and self.options(key.partition(".")[0]) else []


def experiment_name(config: Tree) -> str:
    return Path(config["hydra"]["runtime"]["choices"]["experiment"] or "run").name


def unknown_key(key: str, config: DictConfig) -> str:
    """The message for a key that this experiment does not have."""
    node: Any = OmegaConf.to_container(config)
    path: list[str] = []
    for step in key.split("."):
        if not isinstance(node, dict) or step not in node:
            known = [".".join([*path, name]) for name in (node if isinstance(node, dict) else ())]
            return f"this experiment has no key '{key}': {suggest(key, known)}"
        node, path = node[step], [*path, step]
    return f"'{key}' cannot be chosen by name in this experiment: set the keys under it"


def _as_override(word: str) -> str:
    """Quote a value that Hydra's grammar would stumble on, such as a formula or an odd path."""
    key, equals, value = word.partition("=")
    if not equals and not word.startswith("~"):
        raise InputError(f"'{word}' is not key=value: did you mean experiment={word}?")
    if key.lstrip("+") == "experiment":
        return f"experiment={value}"
    if key == "test_distribution" and value != "null" and not value.startswith("{"):
        return f"+distribution@test_distribution={value}"
    formula = key_of(word) in _FORMULAS and not value.startswith(("'", '"', "[", "{"))
    for attempt in ([] if formula and value != "null" else [word]) + [f"{key}={quoted(value)}"]:
        try:
            OverridesParser.create().parse_override(attempt)
            return attempt
        except HydraException:
            continue
    raise InputError(f"'{word}' cannot be read: write key=value, or key=[one,two] for a list")


def quoted(text: str) -> str:
    return "'" + re.sub(r"(\\*)('|$)", lambda m: m[1] * 2 + ("\\'" if m[2] else ""), text) + "'"
