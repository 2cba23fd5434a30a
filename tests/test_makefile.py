"""`make run`'s set-up, with stand-ins for Python and pip that note what they are asked."""

import os
import shutil
import subprocess

import pytest

from benchmarks.browser import ROOT

OLD_PYTHON = "#!/bin/sh\nexit 1\n"
RECENT_PYTHON = """#!/bin/sh
if [ "$2" = venv ]; then
    [ "$3" = --clear ] && rm -rf .venv
    mkdir -p .venv/bin && cp "$0" .venv/bin/python && cp bin/pip .venv/bin/pip
fi
"""
PIP = """#!/bin/sh
case "$*" in $UNAVAILABLE) exit 1;; esac
echo "$*" >> installs
"""
INDEX = "--index-url https://download.pytorch.org/whl/cpu"


def write_program(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)


@pytest.fixture
def set_up(tmp_path):
    for name in ("Makefile", "requirements.txt", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    programs = {"python3": OLD_PYTHON, "python3.14": RECENT_PYTHON, "pip": PIP, "uname": "#!/bin/sh\necho $SYSTEM"}
    for name, text in programs.items():
        write_program(tmp_path / "bin" / name, text)

    def run(*arguments, unavailable="", system="Linux"):
        environment = {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}", "UNAVAILABLE": unavailable, "SYSTEM": system}
        command = ["make", ".venv/installed", *arguments]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)

    return run


def test_torch_is_a_cpu_build_and_its_requirements_come_from_pips_own_index(set_up, tmp_path):
    assert set_up().returncode == 0
    torch, rest = (tmp_path / "installs").read_text().splitlines()
    assert torch.endswith(f"--no-deps torch>=2.16,<3 {INDEX}")
    assert rest == "install -q -e ."


def test_without_a_cpu_build_the_user_is_told_of_the_larger_one(set_up, tmp_path):
    result = set_up(unavailable="*torch*")
    assert (result.returncode, (tmp_path / "installs").read_text()) == (0, "install -q -e .\n")
    assert "\nhttps://download.pytorch.org/whl/cpu has no PyTorch" in result.stdout


def test_an_environment_from_an_old_python_is_made_again(set_up, tmp_path):
    write_program(tmp_path / ".venv/bin/python", OLD_PYTHON)
    write_program(tmp_path / ".venv/bin/pip", OLD_PYTHON)
    assert set_up().returncode == 0
    assert (tmp_path / ".venv/bin/python").read_text() == RECENT_PYTHON


def test_an_environment_is_kept_until_its_python_is_removed(set_up, tmp_path):
    set_up()
    (tmp_path / ".venv/kept").touch()
    (tmp_path / ".venv/installed").unlink()
    set_up()
    assert (tmp_path / ".venv/kept").exists()
    (tmp_path / ".venv/bin/python").unlink()
    set_up()
    assert (tmp_path / ".venv/bin/python").exists()


def test_what_cannot_work_is_refused_with_its_cause(set_up, tmp_path):
    assert "Python 3.14 or later is needed" in set_up("PYTHON=python3").stderr
    assert "Intel Macs" in set_up(system="Darwin x86_64").stderr
    assert not (tmp_path / ".venv").exists()
