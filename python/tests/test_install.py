import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import lockstep

PYTHON = Path(__file__).parent.parent

USE = """
import lockstep, numpy as np, importlib.metadata
x = np.zeros(1, np.int32)
lockstep.Kernel("__global__ void set(int* x) { x[0] = 42; }").run(1, 1, x)
print(x[0], lockstep.__file__, "lockstep " + importlib.metadata.version("lockstep-gpu"))
"""


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def test_a_wheel_from_a_git_url_works_outside_the_checkout(tmp_path):
    repository, site = tmp_path / "repository", tmp_path / "site"
    shutil.copytree(PYTHON, repository / "python", ignore=shutil.ignore_patterns(".*", "build"))
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    run(*git, "init", "-q")
    run(*git, "add", ".")
    run(*git, "commit", "-q", "--no-gpg-sign", "-m", "The package")

    pip = [sys.executable, "-m", "pip", "-q", "--no-cache-dir", "--disable-pip-version-check"]
    offline = ["--no-index", "--no-deps", "--no-build-isolation"]
    run(*pip, "wheel", *offline, f"git+{repository.as_uri()}#subdirectory=python", cwd=tmp_path)
    run(*pip, "install", *offline, "--target", site, *tmp_path.glob("*.whl"))
    assert (site / "lockstep" / "py.typed").exists()

    program = lockstep.find_program()
    environment = {**os.environ, "PYTHONPATH": str(site), "LOCKSTEP_PROGRAM": "", "PATH": ""}
    command = [sys.executable, "-c", USE]
    lost = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert "NotInstalledError" in lost.stderr
    assert "To get it" in lost.stderr

    environment["PATH"] = f"{program.parent}{os.pathsep}{os.environ['PATH']}"
    said = run(*command, cwd=tmp_path, env=environment)
    assert said == f"42 {site}/lockstep/__init__.py {run(program, '--version')}"


@pytest.mark.parametrize(
    ("script", "words"),
    [
        (None, "which is not a program"),
        ("""echo '{"format": 2}'""", "from the same release"),
        ("echo something else", "from the same release"),
        ("echo 'lockstep: no driver.' >&2; exit 3", "^no driver.$"),
    ],
)
def test_a_program_that_cannot_serve_is_named(add_index, mock_program, script, words):
    if script:
        mock_program(script)
    with pytest.raises(lockstep.MachineError, match=words):
        add_index.run(1, 1)
