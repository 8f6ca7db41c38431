import os
from pathlib import Path

import nbformat
import numpy as np
import pytest
from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from nbclient import NotebookClient

PYTHON = Path(__file__).parent.parent


@pytest.fixture(autouse=True)
def _private_settings(tmp_path, monkeypatch):
    for variable in ("IPYTHONDIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(variable, str(tmp_path))


def test_the_example_runs_and_shows_its_results_inline(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(PYTHON), prepend=os.pathsep)
    notebook = nbformat.read(PYTHON / "examples" / "softmax.ipynb", as_version=4)
    nbformat.validate(notebook)
    NotebookClient(notebook, timeout=300, startup_timeout=300).execute(cwd=tmp_path)

    outputs = {cell.id: cell.outputs for cell in notebook.cells if cell.cell_type == "code"}
    assert "error: race" in outputs["raise"][0].traceback[0]
    assert "race on" in outputs["inspect"][0].data["text/html"]
    assert "T4" in outputs["profile"][0].data["text/html"]
    assert "<iframe" in outputs["trace"][0].data["text/html"]


def test_the_magic_takes_options_and_counts_lines_as_the_cell_does():
    shell = InteractiveShell()
    shell.run_line_magic("load_ext", "lockstep")
    shell.run_cell_magic(
        "kernel",
        "poke --language vulkan -D AT=4",
        "#version 450\nlayout(local_size_x = 1) in;\nlayout(binding = 0) buffer X { int x[]; };\n"
        "void main() { x[AT] = 1; }\n",
    )
    finding = shell.user_ns["poke"].inspect(1, 1, np.zeros(4, np.int32)).findings[0]
    assert (finding.kind, finding.line) == ("out-of-bounds", 5)

    for line in ("", "2nd", "k --language metal", "k --colour", "'k"):
        with pytest.raises(UsageError, match="Write: %%kernel VARIABLE"):
            shell.run_cell_magic("kernel", line, "// nothing")
