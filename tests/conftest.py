import os

import pytest
from helpers import houses

from neuralobj.__main__ import main

os.environ["MPLBACKEND"] = "Agg"  # for the tests, and for the programs that they start


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run a line of the command in a folder that holds houses.csv."""
    monkeypatch.chdir(tmp_path)
    houses().to_csv("houses.csv", index=False)

    def run(line, fails=False):
        try:
            status = main(line.split())
        except SystemExit as exit:
            status = exit.code
        out, err = capsys.readouterr()
        complaints = [line for line in err.splitlines() if not line.startswith("Warning: ")]
        assert (bool(status), len(complaints)) == (fails, fails), err
        return err if fails else out

    return run
