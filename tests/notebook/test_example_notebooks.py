import os

import nbclient
import nbformat
import pytest

from benchmarks.browser import ROOT
from benchmarks.hosts.jupyter import kernel_environment

EXAMPLES = sorted((ROOT / "examples").glob("*.ipynb"))


def test_there_are_examples():
    assert len(EXAMPLES) >= 4


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_an_example_runs_in_a_real_kernel(path, tmp_path):
    notebook = nbformat.read(path, as_version=4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in cells), "examples are saved without their outputs"
    client = nbclient.NotebookClient(notebook, kernel_name="python3", store_widget_state=False)
    client.execute(cwd=tmp_path, env=os.environ | kernel_environment(tmp_path))
    for cell in cells:
        # An error in drawing a result is only printed, and does not fail its cell.
        assert [each.evalue for each in cell.outputs if each.output_type == "error"] == []
        if cell.source.splitlines()[-1].startswith("mb.watch("):
            assert "<iframe" in cell.outputs[-1].data["text/html"]
