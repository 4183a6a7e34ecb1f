import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import sim

VERSION_1 = Path(__file__).with_name("version_1")


def test_a_result_reads_back_whole(tmp_path):
    labels = ["=1+1", "'=quoted", "-x", "NA", "1", 'a,b\n"c"']
    claims = [{"formula": "1/m", "label": label} for label in labels]
    result = sim.run("rectangle_2d", m=[50, 300], trials=1000, claim=claims)
    again = sim.load(result.save(tmp_path, report=False))
    for name, table in result.tables.items():
        pd.testing.assert_frame_equal(
            again.tables[name], table, check_dtype=False, check_exact=True
        )
    assert (again.answer, again.about, again.config) == (result.answer, result.about, result.config)
    as_a_spreadsheet_sees_it = pd.read_csv(tmp_path / "bounds.csv", keep_default_na=False)
    assert not as_a_spreadsheet_sees_it["bound"].str.match(r"[=+\-@]").any()

    with pytest.raises(sim.InputError, match="already holds"):
        result.save(tmp_path)


def test_a_folder_of_format_1_still_opens_and_reports(cli, tmp_path):
    shutil.copytree(VERSION_1, tmp_path / "old")
    assert cli("load=old", "claim=exp(-m*epsilon)").code == 0
    result = sim.load("old")
    assert result.results["method"].tolist() == ["plain", "rare"]
    assert set(result.bounds.query("bound == 'claim'")["verdict"]) == {"violated"}
    assert {path.stem for path in (tmp_path / "old" / "figures").iterdir()} == set(result.figures)


def test_a_newer_or_damaged_folder_is_explained(tmp_path):
    folder = shutil.copytree(VERSION_1, tmp_path / "run")
    (folder / "results.csv").write_text("other,columns\n")
    with pytest.raises(sim.InputError, match="missing or altered"):
        sim.load(folder)
    (folder / "run.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(sim.InputError, match="newer pacsim"):
        sim.load(folder)
