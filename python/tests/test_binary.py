import subprocess
import sys

import pytest

from overrule._binary import find_binary


def test_the_variable_is_made_absolute(binary, tmp_path, monkeypatch):
    (tmp_path / "linked").symlink_to(binary)
    monkeypatch.setenv("OVERRULE_BIN", "./linked")
    assert find_binary() == str(tmp_path / "linked")


@pytest.mark.parametrize("path", ["./missing", "."])
def test_a_variable_that_names_no_program_is_refused(path, monkeypatch):
    monkeypatch.setenv("OVERRULE_BIN", path)
    with pytest.raises(FileNotFoundError, match="OVERRULE_BIN"):
        find_binary()


def test_the_module_gives_the_exit_code_of_the_program():
    command = [sys.executable, "-m", "overrule", "score", "missing.csv"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 2
    assert "missing.csv" in done.stderr


def test_the_package_needs_no_other():
    # With -S, nothing that is installed can be imported.
    command = [sys.executable, "-S", "-c", "from overrule import *"]
    subprocess.run(command, check=True)
