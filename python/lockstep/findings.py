"""What Lockstep found wrong or slow, with the lines that it is about."""

import textwrap
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Place:
    """Lines and columns count from 1, and 0 means unknown."""

    file: str
    line: int
    column: int = 0
    source: str = ""
    """The line's text at the time of the call."""

    @classmethod
    def from_json(cls, entry: Mapping[str, Any], folder: Path) -> "Place":
        """`folder` is where a relative file name starts."""
        line = entry["line"]
        try:
            lines = (folder / entry["file"]).read_text("utf-8-sig", "replace").split("\n")
        except OSError:
            lines = []
        source = lines[line - 1] if 0 < line <= len(lines) else ""
        return cls(entry["file"], line, entry.get("column", 0), source)

    def __str__(self) -> str:
        return ":".join(str(part) for part in (self.file, self.line, self.column) if part)


@dataclass(frozen=True)
class Finding(Place):
    """One fault, warning or piece of advice. Test its `kind` or `code`, which never change."""

    kind: str = ""
    code: str = ""
    severity: str = ""
    """One of "error", "warning" and "advice"."""
    message: str = ""
    related: tuple[Place, ...] = ()
    """The other lines that take part, such as the second access of a race."""

    @classmethod
    def from_json(cls, entry: Mapping[str, Any], folder: Path) -> "Finding":
        return cls(
            **vars(Place.from_json(entry, folder)),
            kind=entry["kind"],
            code=entry.get("code", entry["kind"]),
            severity=entry["severity"],
            message=entry["message"],
            related=tuple(Place.from_json(other, folder) for other in entry["related"]),
        )

    def __str__(self) -> str:
        quoted = {(place.file, place.line): place.source for place in (self, *self.related)}
        lines = [f"{Place.__str__(self)}: {self.severity}: {self.code}"]
        for (file, line), source in quoted.items():
            if source:
                lines.append(f"  {'' if file == self.file else f'{file}:'}{line} | {source}")
        lines += textwrap.wrap(self.message, 88, initial_indent="  ", subsequent_indent="  ")
        return "\n".join(lines)
