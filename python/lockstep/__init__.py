"""Run, inspect, profile and trace GPU kernels on NumPy arrays and CPU tensors.

Each call starts the `lockstep` program and reads its JSON, so a kernel that crashes or hangs
cannot take the interpreter with it. In a notebook, `%load_ext lockstep` adds `%%kernel`.
"""

from .arguments import Shared
from .errors import InputError, KernelError, LockstepError, MachineError, NotInstalledError
from .findings import Finding, Place
from .kernel import Kernel
from .magic import load_ipython_extension
from .program import find_program
from .results import Event, Inspection, LineShare, Profile, Run, Trace

__all__ = [
    "Event",
    "Finding",
    "InputError",
    "Inspection",
    "Kernel",
    "KernelError",
    "LineShare",
    "LockstepError",
    "MachineError",
    "NotInstalledError",
    "Place",
    "Profile",
    "Run",
    "Shared",
    "Trace",
    "find_program",
    "load_ipython_extension",
]
