"""Run a sweep's jobs under Hydra's sweeper and launcher, and gather what they leave."""

import json
import time
import traceback
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, cast

from hydra.core.hydra_config import HydraConfig
from hydra.core.override_parser.overrides_parser import OverridesParser
from omegaconf import DictConfig, OmegaConf

from sim.config.building import build_job, build_keys
from sim.config.composition import Library, Tree, experiment_name, quoted
from sim.config.options import Options
from sim.errors import InputError
from sim.invocation import Invocation, key_of
from sim.publishing import REPORT, publish, write_report
from sim.result import Result
from sim.running import INTERRUPTED, Watcher, run_job, versions
from sim.storage.files import write_text
from sim.storage.folder import claimed, new_folder
from sim.storage.identity import FREE_KEYS
from sim.storage.saved import load
from sim.sweeps.combining import combine, job_name

MOST_JOBS = 10_000
_MOST_JOB_REPORTS = 12
_OUTCOMES = ".outcomes"


def run_sweep(
    library: Library, words: Sequence[str], invocation: Invocation, watcher: Watcher
) -> Result:
    start = time.perf_counter()
    first = library.compose(_first_job(library, words))
    sweeper_params = first["hydra"]["sweeper"].get("params") or {}
    declared = [f"{key}={value}" for key, value in sweeper_params.items()]
    swept = _swept_keys([*declared, *library.overrides(words)])
    options = build_keys(Options, first)
    folder = options.output or new_folder(f"{experiment_name(first)}_sweep")
    identity = {
        key_of(word): word.partition("=")[2]
        for word in [*declared, *words]
        if key_of(word) in swept or key_of(word).split(".")[0] not in (*FREE_KEYS, "hydra")
    }

    with claimed(folder, {"the kind of run": "sweep", **identity}) as record:
        outcomes, finished = _launch(library, words, folder, swept, watcher)
        failed = {job_name(job["values"]): job["error"] for job in outcomes if job["error"]}
        done = [job for job in outcomes if not job["error"]]
        if not done and not finished:
            raise KeyboardInterrupt
        if not done or (failed and record and record["complete"]):
            name, why = next(iter(failed.items()))
            raise InputError(
                f"{len(failed)} of {len(outcomes)} jobs failed; the first, {name}: {why}"
            )
        jobs = [(job["values"], load(folder / str(job["number"]))) for job in done]
        sweep = Result(
            tables={},
            about={"swept": swept, "jobs": done, "failed": failed, "finished": finished},
            question=options.question,
            config=jobs[0][1].config | dict.fromkeys(swept, "swept"),
            invocation=asdict(invocation),
            versions=versions(),
            timings={"seconds": time.perf_counter() - start},
        )
        result = combine(sweep, jobs)
        if not finished and INTERRUPTED not in result.notes:
            result.notes.insert(0, INTERRUPTED)
        report = options.report and finished
        publish(result, folder, {"the kind of run": "sweep", **identity}, report=report)
        # Reports take seconds each. For a larger sweep, `load=` draws any job's.
        for _, job in jobs if report and len(jobs) <= _MOST_JOB_REPORTS else ():
            if job.folder and not (job.folder / REPORT).exists():
                write_report(job, job.folder)
    return result


def _launch(
    library: Library, words: Sequence[str], folder: Path, swept: list[str], watcher: Watcher
) -> tuple[list[dict[str, Any]], bool]:
    """Each job's outcome, and whether all of them got their turn.

    Jobs leave their outcomes in files, because a sweep that is stopped returns nothing.
    """
    mailbox = folder.resolve() / _OUTCOMES
    mailbox.mkdir(exist_ok=True)
    for stale in mailbox.iterdir():
        stale.unlink()
    overrides = [*library.overrides(words), f"hydra.sweep.dir={quoted(str(folder.resolve()))}"]
    finished = True
    try:
        with library.hydra(words) as hydra:
            local = not any(key_of(word) == "hydra/launcher" for word in words)
            task = _Task(library.own, mailbox, swept, watcher if local else Watcher())
            hydra.multirun("config", task, overrides, with_log_configuration=False)
    except KeyboardInterrupt:
        finished = False
    outcomes = [json.loads(path.read_text(encoding="utf-8")) for path in mailbox.glob("*.json")]
    return sorted(outcomes, key=lambda job: job["number"]), finished


@dataclass
class _Task:
    """What a launcher runs for each job, perhaps in another process. It raises only to stop."""

    config_dir: Path | None
    mailbox: Path
    swept: list[str]
    watcher: Watcher

    def __call__(self, config: DictConfig) -> None:
        hydra = HydraConfig.get()
        words, number = list(hydra.overrides.task), hydra.job.num
        values = {key_of(word): _value(word) for word in words if key_of(word) in self.swept}
        flags = ["--config-dir", str(Library(self.config_dir).own)] if self.config_dir else []
        error, interrupted = None, False
        try:
            job = build_job(cast(Tree, OmegaConf.to_container(config)), {})
            job = job._replace(options=replace(job.options, report=False))
            folder = self.mailbox.parent / str(number)
            result = run_job(job, Invocation([*flags, *words]), folder, self.watcher)
            interrupted = INTERRUPTED in result.notes
        except InputError as fault:
            error = str(fault)
        except Exception as fault:
            traceback.print_exception(fault.__cause__ or fault)
            error = f"{fault} ({(fault.__cause__ or fault)!r})"
        outcome = {"number": number, "values": values, "error": error}
        write_text(self.mailbox / f"{number}.json", json.dumps(outcome))
        if interrupted:
            raise KeyboardInterrupt


def _value(word: str) -> Any:
    override = OverridesParser.create().parse_override(word)
    value = override.value()
    return value if isinstance(value, str | int | float) else override.get_value_element_as_str()


def _swept_keys(overrides: Sequence[str]) -> list[str]:
    """A later value for a key, as on the command line, replaces the experiment's own."""
    parser = OverridesParser.create()
    latest = {key_of(word): parser.parse_override(word) for word in overrides}
    swept = {key: each for key, each in latest.items() if each.is_sweep_override()}
    jobs = 1
    for each in swept.values():
        jobs *= sum(1 for _ in zip(each.sweep_iterator(), range(MOST_JOBS + 1), strict=False))
    if jobs > MOST_JOBS:
        raise InputError(f"a sweep may have {MOST_JOBS:,} jobs: sweep fewer values")
    return list(swept)


def _first_job(library: Library, words: Sequence[str]) -> list[str]:
    parser, first = OverridesParser.create(), []
    for word in words:
        override = parser.parse_override(library.overrides([word])[-1])
        if override.is_sweep_override():
            word = f"{word.partition('=')[0]}={next(iter(override.sweep_string_iterator()))}"
        first.append(word)
    return first
