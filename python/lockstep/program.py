"""Finds the `lockstep` program and calls it."""

import json
import os
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .errors import InputError, KernelError, MachineError, NotInstalledError

_FORMAT = 1

_HOW_TO_INSTALL = """\
the `lockstep` program, which this package calls, is not on PATH. To get it, either
  - unpack a release's archive, which needs no root, and add its bin/ to PATH; or
  - clone Lockstep, run `./lockstep doctor` there to build it, and add build/bin to PATH.
If it is elsewhere, set LOCKSTEP_PROGRAM to its path. docs/installing.md has the details."""


def find_program() -> Path:
    """$LOCKSTEP_PROGRAM, or `lockstep` on PATH, or the build of the clone that holds this file."""
    if named := os.environ.get("LOCKSTEP_PROGRAM"):
        found = shutil.which(Path(named).expanduser())
        if found is None:
            raise NotInstalledError(
                f"LOCKSTEP_PROGRAM is {named}, which is not a program. Set it to the path of "
                "bin/lockstep itself, or unset it to search PATH."
            )
    else:
        in_clone = Path(__file__).resolve().parent.parent.parent / "build" / "bin" / "lockstep"
        found = shutil.which("lockstep") or shutil.which(in_clone)
        if found is None:
            raise NotInstalledError(_HOW_TO_INSTALL)
    return Path(found).absolute()


def call(words: Sequence[str], folder: Path) -> dict[str, Any]:
    """Runs `lockstep WORDS --json` in `folder`. A kernel's faults are left in the document."""
    program = find_program()
    try:
        ended = subprocess.run(
            [program, *words, "--json"],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
    except OSError as error:
        raise MachineError(f"cannot start {program}: {error.strerror}.") from error

    complaint = ended.stderr.strip().removeprefix("lockstep: ")
    if ended.returncode == 2:
        raise InputError(complaint)
    if ended.returncode == 1 and not ended.stdout:
        raise KernelError(complaint)
    if ended.returncode not in (0, 1):
        raise MachineError(complaint or f"{program} ended with status {ended.returncode}.")
    try:
        document = json.loads(ended.stdout)
    except ValueError:
        document = None
    if not isinstance(document, dict) or document.get("format") != _FORMAT:
        raise MachineError(
            f"{program} does not print the JSON that this package reads (format {_FORMAT}). "
            "Install the package and the program from the same release."
        )
    return document
