"""Go back to a saved run or sweep: judge new claims against it, and draw it again."""

from collections.abc import Collection
from dataclasses import asdict
from pathlib import Path

from sim.config.options import Options
from sim.errors import InputError
from sim.publishing import publish
from sim.result import Result
from sim.running import check_drawing, put_in_words
from sim.storage.folder import claimed, locked
from sim.storage.saved import as_json, load, read_record
from sim.studies.simulation.judging import claims_about, judge
from sim.sweeps.combining import combine, job_folders
from sim.theory.claims import ClaimKeys


def reopen(folder: Path, claims: ClaimKeys) -> Result:
    """The saved result, with these claims added. The folder is left as it is."""
    result = load(folder)
    if not claims.claims():
        return result
    if "swept" in result.about:
        jobs = [(values, reopen(path, claims)) for values, path in job_folders(result, folder)]
        return combine(result, jobs)
    if "statistics" not in result.about:
        raise InputError(f"the run in {folder} has no failure probabilities to judge a claim by")
    new = claims.claims(taken=tuple(result.about["bounds"]))
    judge(result, claims_about(new, result.about["statistics"]))
    result.answer = []
    result.about["answers"] = list(dict.fromkeys([*result.about["answers"], "verdicts"]))
    put_in_words(result)
    return result


def rebuild(folder: Path, claims: ClaimKeys, options: Options, given: Collection[str]) -> Result:
    """Write it again, in place or as a copy in `options.output`. Only the keys `given` change."""
    result = reopen(folder, claims)
    result.figures = list(options.figures) or result.figures
    for name, value in as_json(asdict(options.plot)).items():
        if {"plot", f"plot.{name}"} & set(given):
            result.config["plot"][name] = value
    check_drawing(options, result.about.get("bounds", ()))
    destination, identity = options.output or folder, read_record(folder).get("identity", {})
    if destination != folder or options.report or claims.claims():
        with locked(folder) if destination == folder else claimed(destination, None):
            publish(result, destination, identity, report=options.report)
    return result
