"""One exception for each of the program's exit codes."""

from collections.abc import Sequence

from .findings import Finding


class LockstepError(Exception):
    """The base of this package's exceptions."""


class KernelError(LockstepError):
    """The kernel does not compile, does not fit its launch, or has a fault."""

    def __init__(self, message: str, findings: Sequence[Finding] = ()) -> None:
        super().__init__(message)
        self.findings = tuple(findings)

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of the frames, none of which is at fault."""
        return f"KernelError: {self}".splitlines()


class InputError(LockstepError, ValueError):
    """An argument or an option cannot be used."""


class MachineError(LockstepError):
    """This machine could not do the work. The kernel may be right."""


class NotInstalledError(MachineError):
    """There is no `lockstep` program to call."""


def raise_errors(findings: Sequence[Finding]) -> None:
    """Raises KernelError if any of the findings is an error."""
    if any(finding.severity == "error" for finding in findings):
        # A warning may name the error's cause. Advice on speed would only distract.
        shown = [finding for finding in findings if finding.severity != "advice"]
        raise KernelError("\n\n".join(map(str, shown)), shown)
