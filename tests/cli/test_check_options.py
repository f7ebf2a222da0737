"""The command line hands its options to `check`."""

import json

from pycollide.cli.main import main
from tests.formats.levels.ldtk import two_levels
from tests.support.servers import write_files


def test_check_takes_one_level_of_a_project(tmp_path, capsys):
    project = str(write_files(tmp_path, {"game.ldtk": json.dumps(two_levels())}) / "game.ldtk")
    assert main(["check", project, "--level", "Cave"]) == 0
    assert main(["check", project, "--level", "Moon"]) == 1
    assert "no level 'Moon'" in capsys.readouterr().err
