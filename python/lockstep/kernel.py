"""A kernel, and a method for each command that takes one."""

import os
import re
import sys
import tempfile
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, SupportsIndex

import numpy as np

from .arguments import Arguments
from .errors import InputError, MachineError, raise_errors
from .findings import Finding
from .program import call
from .results import Event, Inspection, LineShare, Profile, Run, Trace

Extent = SupportsIndex | Sequence[SupportsIndex]
"""A number, or one for each of up to three axes."""

_EXTENSIONS = {"cuda": ".cu", "opencl": ".cl", "vulkan": ".comp"}
_PAGE = "page.html"


class Kernel:
    """The source of a kernel. It is compiled by the calls that launch it.

    `language` is "cuda", "opencl" or "vulkan" (also called "glsl"). `name` picks one of several
    kernels, or instantiates a template, as in "scale<float>". `defines` are macros.

    Each method takes the number of groups, the threads in each, and the kernel's arguments. Its
    further keywords are the command's own options: `timeout=5` is `--timeout 5`, and
    `subgroup_size=64` is `--subgroup-size 64`.
    """

    def __init__(
        self,
        source: str,
        language: str = "cuda",
        *,
        name: str | None = None,
        defines: Mapping[str, object] | None = None,
    ) -> None:
        if not isinstance(source, str) or re.fullmatch(r"(?i)[^\n;{]*\.(cu|cl|comp)", source):
            raise InputError(
                f"Kernel() takes source text, not {source!r:.80}. For a file, use Kernel.load()."
            )
        self.language = "vulkan" if language.lower() == "glsl" else language.lower()
        if self.language not in _EXTENSIONS:
            raise InputError(f'there is no language "{language}". Choose cuda, opencl or vulkan.')
        self.name = name
        self.defines = dict(defines or {})
        self._source: str | Path = source

    @classmethod
    def load(
        cls,
        file: str | os.PathLike[str],
        language: str | None = None,
        *,
        name: str | None = None,
        defines: Mapping[str, object] | None = None,
    ) -> "Kernel":
        """The kernel in a file, which each call reads afresh. Its extension gives the language."""
        path = Path(file).absolute()
        if not path.is_file():
            raise InputError(f"there is no file {path}. Check its name.")
        by_extension = {extension: each for each, extension in _EXTENSIONS.items()}
        language = language or by_extension.get(path.suffix.lower())
        if language is None:
            raise InputError(
                f"cannot tell the language of {path.name}. Name it .cu, .cl or .comp, or give "
                "language=."
            )
        kernel = cls("", language, name=name, defines=defines)
        kernel._source = path
        return kernel

    def run(
        self,
        groups: Extent,
        group_size: Extent,
        *arguments: object,
        inspect: bool = False,
        **options: object,
    ) -> Run:
        """Launches the kernel and fills the arrays that it writes.

        Raises KernelError, and leaves the arrays as they were, if it fails. Like a GPU, a plain
        run misses races and much else; with `inspect`, it runs under the inspector.
        """
        with self._launch(groups, group_size, arguments, options) as launch:
            (launch.folder / "after").mkdir()
            command = "inspect" if inspect else "run"
            document, findings = launch.call(command, *launch.arguments.save_words())
            sys.stdout.write(document["output"])
            if not inspect and any(finding.kind == "crash" for finding in findings):
                # A crash has no line, and the inspector can usually name one.
                with suppress(InputError, MachineError):
                    raise_errors(launch.call("inspect")[1])
            raise_errors(findings)
            for finding in findings:
                if finding.severity == "warning":
                    warnings.warn(str(finding), RuntimeWarning, stacklevel=2)
            launch.arguments.write_back()
            return Run(document, findings, "")

    def inspect(
        self, groups: Extent, group_size: Extent, *arguments: object, **options: object
    ) -> Inspection:
        """Finds the kernel's faults and slow lines. It raises none of them, and fills no array."""
        with self._launch(groups, group_size, arguments, options) as launch:
            document, findings = launch.call("inspect", "--html", _PAGE)
            return Inspection(document, findings, launch.page())

    def profile(
        self,
        groups: Extent,
        group_size: Extent,
        *arguments: object,
        gpu: str | os.PathLike[str] | None = None,
        **options: object,
    ) -> Profile:
        """Estimates the kernel's time on `gpu`, a name from `lockstep gpus` or a card's file.

        Raises KernelError if the kernel has a fault. It fills no array.
        """
        if gpu is not None:
            options["gpu"] = Path(gpu).absolute() if Path(gpu).is_file() else gpu
        with self._launch(groups, group_size, arguments, options) as launch:
            document, findings = launch.call("profile", "--html", _PAGE)
            raise_errors(findings)
            lines = [LineShare.from_json(line, launch.folder) for line in document["lines"]]
            return Profile(document, findings, launch.page(), lines)

    def trace(
        self,
        groups: Extent,
        group_size: Extent,
        *arguments: object,
        group: Extent | None = None,
        thread: Extent | None = None,
        **options: object,
    ) -> Trace:
        """Records what the threads of a group do; with `thread`, the events are only that one's.

        A faulty kernel is traced too, and the result has its findings. Raises KernelError only if
        it could not start. It fills no array.
        """
        for option, chosen in {"group": group, "thread": thread}.items():
            if chosen is not None:
                options[option] = _axes(chosen, option)
        with self._launch(groups, group_size, arguments, options) as launch:
            document, findings = launch.call("trace", "--html", _PAGE)
            events = [Event.from_json(event) for event in document["events"]]
            if not events:
                raise_errors(findings)
            return Trace(document, findings, launch.page(), events)

    def __repr__(self) -> str:
        file = f" in {self._source}" if isinstance(self._source, Path) else ""
        return f"<{self.language} kernel{f' {self.name}' if self.name else ''}{file}>"

    @contextmanager
    def _launch(
        self,
        groups: Extent,
        group_size: Extent,
        values: Sequence[object],
        options: Mapping[str, object],
    ) -> Iterator["_Launch"]:
        words = [
            f"--backend={self.language}",
            f"--groups={_axes(groups, 'groups')}",
            f"--group-size={_axes(group_size, 'group_size')}",
            *_option_words({"kernel": self.name, **options}),
        ]
        for macro, value in self.defines.items():
            words += ["-D", f"{macro}={int(value) if isinstance(value, bool) else value}"]
        with tempfile.TemporaryDirectory(prefix="lockstep-") as temporary:
            folder = Path(temporary)
            file = self._source
            if isinstance(file, str):
                text, file = file, Path("kernel" + _EXTENSIONS[self.language])
                (folder / file).write_text(text, "utf-8")
            yield _Launch([str(file), *words], Arguments(values, folder), folder)


@dataclass(frozen=True)
class _Launch:
    """A launch whose files are ready in `folder`."""

    words: list[str]
    arguments: Arguments
    folder: Path

    def call(self, command: str, *more: str) -> tuple[dict[str, Any], list[Finding]]:
        document = call([command, *self.words, *self.arguments.words, *more], self.folder)
        return document, [Finding.from_json(each, self.folder) for each in document["findings"]]

    def page(self) -> str:
        page = self.folder / _PAGE
        return page.read_text("utf-8", "replace") if page.exists() else ""


def _axes(extent: Extent, name: str) -> str:
    axes = np.atleast_1d(np.asarray(extent))
    if axes.ndim != 1 or axes.dtype.kind not in "iu" or len(axes) > 3:
        raise InputError(
            f"{name} is {extent!r:.80}, but must be a whole number or up to three of them. A "
            "launch starts with the groups and their size, as in kernel.run(4, 256, x, y)."
        )
    return ",".join(map(str, axes))


def _option_words(options: Mapping[str, object]) -> Iterator[str]:
    """True is a flag, a list repeats the option, and None or False leaves it out."""
    for key, given in options.items():
        option = "--" + key.replace("_", "-")
        for value in given if isinstance(given, list) else [given]:
            if value is True:
                yield option
            elif value is not None and value is not False:
                yield f"{option}={value}"
