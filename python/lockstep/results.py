"""What each call returns. Each prints as text, and shows as Lockstep's page in a notebook."""

import html
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .errors import raise_errors
from .findings import Finding, Place

_LINES_SHOWN = 5
_EVENTS_SHOWN = 40


@dataclass(frozen=True, repr=False)
class Result:
    """What the results have in common."""

    document: Mapping[str, Any]
    """The command's whole JSON document."""
    findings: list[Finding]
    html: str = field(compare=False)
    """The page that `--html` writes; empty for a run."""

    @property
    def errors(self) -> list[Finding]:
        """The findings that make the kernel wrong."""
        return [finding for finding in self.findings if finding.severity == "error"]

    def raise_errors(self) -> None:
        """Raises KernelError if there are any."""
        raise_errors(self.findings)

    def _repr_html_(self) -> str | None:
        if not self.html:
            return None
        # A frame keeps the page's style and scripts apart from the notebook's.
        return (
            '<div style="height: 32rem; resize: vertical; overflow: hidden">'
            f'<iframe title="{type(self).__name__}" sandbox="allow-scripts" '
            'style="width: 100%; height: 100%; border: 0; background: Canvas" '
            f'srcdoc="{html.escape(self.html)}"></iframe></div>'
        )

    def _with_findings(self, summary: str) -> str:
        return "\n\n".join([*map(str, self.findings), summary])


class Run(Result):
    """A launch that has filled its arrays."""

    @property
    def output(self) -> str:
        """What the kernel printed."""
        return str(self.document["output"])

    @property
    def device(self) -> str:
        return str(self.document["device"])

    @property
    def seconds(self) -> float | None:
        """The kernel's time on a driver; None on the emulator, whose times mean nothing."""
        seconds: float | None = self.document.get("seconds")
        return seconds

    def __repr__(self) -> str:
        return self._with_findings(f"ran on {self.device}")


class Inspection(Result):
    """The inspector's findings and counts."""

    @property
    def output(self) -> str:
        """What the kernel printed."""
        return str(self.document["output"])

    @property
    def costs(self) -> list[dict[str, Any]]:
        """What each access and branch cost, and its ideal."""
        return list(self.document["costs"])

    def __repr__(self) -> str:
        count = len(self.errors)
        if count == 0:
            return self._with_findings(f"no errors in {self.document['accesses']:,} accesses")
        return self._with_findings(f"{count} error{'s' * (count > 1)}")


@dataclass(frozen=True)
class LineShare(Place):
    """A line's part of the estimated time."""

    share: float = 0
    """From 0 to 1."""

    @classmethod
    def from_json(cls, entry: Mapping[str, Any], folder: Path) -> "LineShare":
        return cls(**vars(Place.from_json(entry, folder)), share=entry["share"])


@dataclass(frozen=True, repr=False)
class Profile(Result):
    """The virtual GPU's estimate for one card. Nothing here was measured."""

    lines: list[LineShare]

    @property
    def gpu(self) -> str:
        return str(self.document["gpu"])

    @property
    def seconds(self) -> float:
        return float(self.document["seconds"])

    @property
    def bound(self) -> str:
        """What limits the kernel's speed."""
        return str(self.document["bound"])

    @property
    def occupancy(self) -> float:
        """From 0 to 1."""
        return float(self.document["occupancy"])

    @property
    def counters(self) -> dict[str, int]:
        return dict(self.document["counters"])

    def __repr__(self) -> str:
        text = [f"estimate for {self.gpu}: {self.seconds * 1e6:,.1f} us. {self.document['reason']}"]
        for line in sorted(self.lines, key=lambda line: -line.share)[:_LINES_SHOWN]:
            text.append(f"{line.share:5.0%}  {line.line:>4} | {line.source.strip()}")
        return self._with_findings("\n".join(text))


@dataclass(frozen=True)
class Event:
    """One thing that a thread did: a read, a write, a branch, a barrier and so on."""

    thread: int
    """Its number in its group."""
    file: str
    line: int
    operation: str
    variable: str | None
    index: int | None
    value: float | None
    """None if there is none, or it was never set. For a branch, whether its condition held."""

    @classmethod
    def from_json(cls, entry: Mapping[str, Any]) -> "Event":
        value = entry["value"]
        # JSON has no NaN and no infinity, so those come as text.
        number = float(value) if isinstance(value, str) else value
        keys = ("thread", "file", "line", "operation", "variable", "index")
        return cls(**{key: entry[key] for key in keys}, value=number)

    def __str__(self) -> str:
        text = f"thread {self.thread}, line {self.line}: {self.operation}"
        if self.variable:
            text += f" {self.variable}" + ("" if self.index is None else f"[{self.index}]")
        return text if self.value is None else f"{text} = {self.value}"


@dataclass(frozen=True, repr=False)
class Trace(Result):
    """What the threads of one group did, in the order in which the emulator ran them."""

    events: list[Event]

    @property
    def truncated(self) -> bool:
        """Whether there were more events than a trace holds. Follow one thread to see further."""
        return bool(self.document["truncated"])

    def __repr__(self) -> str:
        text = [str(event) for event in self.events[:_EVENTS_SHOWN]]
        if len(self.events) > _EVENTS_SHOWN:
            text.append(f"... and {len(self.events) - _EVENTS_SHOWN:,} more in .events")
        if self.truncated:
            text.append("The trace stops early, at its limit on events.")
        return self._with_findings("\n".join(text))
