import errno
from concurrent.futures import ThreadPoolExecutor

import pytest
from filelock import FileLock

from mbrl_core.runtime import jit, kernel_cache
from mbrl_core.runtime.kernel_cache import CheckedFiles


def doubled(number):
    return 2 * number


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Calls the kernel as a new process would, and says whether it came from the disk."""
    monkeypatch.setattr(jit, "cache_folder", lambda: tmp_path)

    def was_loaded(number=21):
        compiled = jit.kernel(doubled)
        assert compiled(number) == 2 * number
        return bool(compiled.stats.cache_hits)

    return was_loaded


DAMAGE = {
    "emptied": lambda data: b"",
    "halved": lambda data: data[: len(data) // 2],
    "a byte short": lambda data: data[:-1],
    "zeros in the middle": lambda data: data[: len(data) // 4] + bytes(len(data) // 4) + data[len(data) // 4 * 2 :],
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_damaged_file_is_compiled_again_once(start, tmp_path, suffix, damage):
    assert [start(), start()] == [False, True]
    [path] = tmp_path.rglob(f"*.{suffix}")
    path.write_bytes(DAMAGE[damage](path.read_bytes()))
    assert [start(), start()] == [False, True]


def test_code_for_another_signature_is_never_run(start, tmp_path):
    assert [start(21), start(0.25)] == [False, False]
    for_integers, for_floats = sorted(tmp_path.rglob("*.nbc"))
    for_floats.write_bytes(for_integers.read_bytes())
    assert [start(0.25), start(0.25), start(21)] == [False, True, True]


def test_a_kernel_runs_when_the_disk_is_full(start, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(CheckedFiles, "_open_for_write", full)
    assert [start(), start()] == [False, False]


def test_nothing_is_written_while_another_holds_the_lock(tmp_path, monkeypatch):
    monkeypatch.setattr(kernel_cache, "_LOCK_SECONDS", 0)
    files = CheckedFiles(str(tmp_path), "kernel", 0)
    with FileLock(tmp_path / "kernel.nbi.lock"), ThreadPoolExecutor() as pool:
        pool.submit(files.save, "key", "code").result()
    assert [path for path in tmp_path.iterdir() if path.suffix != ".lock"] == []


def test_signatures_that_are_saved_at_once_are_all_kept(tmp_path):
    """Each writer opens the lock file for itself, as a process would."""
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda key: CheckedFiles(str(tmp_path), "kernel", 0).save(key, f"code {key}"), range(32)))
    files = CheckedFiles(str(tmp_path), "kernel", 0)
    assert [files.load(key) for key in range(32)] == [f"code {key}" for key in range(32)]
