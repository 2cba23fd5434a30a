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
    programs = {"python3": OLD_PYTHON, "python3.15": RECENT_PYTHON, "pip": PIP, "uname": "#!/bin/sh\necho $SYSTEM"}
    for name, text in programs.items():
        write_program(tmp_path / "bin" / name, text)

    def run(*arguments, unavailable="", system="Linux"):
        environment = {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}", "UNAVAILABLE": unavailable, "SYSTEM": system}
        command = ["make", ".venv/installed", *arguments]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)

    return run


@pytest.mark.parametrize(
    ("unavailable", "source"),
    [("", "torch==2.13.0+cpu"), ("*+cpu", f"torch==2.13.0+cpu {INDEX}"), ("*+cpu*", f"torch>=2.4.1,<3 {INDEX}")],
)
def test_torch_is_a_cpu_build_and_its_requirements_come_from_pips_own_index(set_up, tmp_path, unavailable, source):
    assert set_up(unavailable=unavailable).returncode == 0
    assert (tmp_path / "installs").read_text().splitlines() == [f"install -q --no-deps {source}", "install -q -e ."]


def test_without_a_cpu_build_nothing_falls_back_to_cuda(set_up, tmp_path):
    assert set_up(unavailable="*torch*").returncode != 0
    assert not (tmp_path / "installs").exists()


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
    assert "Python 3.11 or later is needed" in set_up("PYTHON=python3").stderr
    assert "Intel Macs" in set_up(system="Darwin x86_64").stderr
    assert not (tmp_path / ".venv").exists()
