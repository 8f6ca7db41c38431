"""The notebook's `%%kernel`."""

import argparse
import keyword
import shlex
from typing import Any, NoReturn

from .errors import InputError
from .kernel import Kernel

_USAGE = "%%kernel VARIABLE [--language cuda|opencl|vulkan] [--name KERNEL] [-D NAME=VALUE]..."


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def _read_cell(line: str, cell: str) -> tuple[str, Kernel]:
    parser = _Parser(add_help=False)
    parser.add_argument("variable", metavar="VARIABLE")
    parser.add_argument("--language", default="cuda")
    parser.add_argument("--name")
    parser.add_argument("-D", dest="defines", action="append", default=[])
    words = parser.parse_args(shlex.split(line))
    if not words.variable.isidentifier() or keyword.iskeyword(words.variable):
        raise InputError(f'"{words.variable}" cannot be the name of a variable')
    defines = dict(each.split("=", 1) if "=" in each else (each, "1") for each in words.defines)
    # The magic's own line is the cell's first, and findings should count as the notebook does.
    return words.variable, Kernel("\n" + cell, words.language, name=words.name, defines=defines)


def load_ipython_extension(shell: Any) -> None:
    """Called by `%load_ext lockstep`."""
    from IPython.core.error import UsageError

    def kernel(line: str, cell: str) -> None:
        try:
            variable, made = _read_cell(line, cell)
        except ValueError as error:
            raise UsageError(f"{error}\nWrite: {_USAGE}") from None
        shell.user_ns[variable] = made

    kernel.__doc__ = f"Makes a lockstep.Kernel of the cell.\n\n{_USAGE}"
    shell.register_magic_function(kernel, "cell")
