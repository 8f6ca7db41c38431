"""Turns Python's values into the words of `--arg`, and brings changed buffers back."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .errors import InputError

_DLPACK_CPU = 1


@dataclass(frozen=True)
class Shared:
    """This much shared memory: OpenCL's `__local` argument, or CUDA's `extern __shared__` array."""

    bytes: int


class Buffer:
    """A caller's array. The kernel sees its elements in C order, whatever its strides."""

    def __init__(self, index: int, value: object) -> None:
        self.index = index
        self.array = _view_of(index, value)
        if self.array.size == 0:
            raise InputError(f"argument {index} is empty. A buffer needs at least one element.")
        if self.array.dtype.kind not in "biufcV" or self.array.dtype.hasobject:
            raise InputError(
                f"argument {index} holds {self.array.dtype}, but a buffer holds numbers or records "
                "of them. Convert it, as with a.astype(numpy.float32)."
            )
        self._needs_gradient = bool(getattr(value, "requires_grad", False))
        self._packed = np.ascontiguousarray(self.array, self.array.dtype.newbyteorder("<"))
        self.file = f"argument-{index}.npy"

    def save(self, folder: Path) -> None:
        """Writes `file`."""
        dtype = self._packed.dtype
        if dtype.kind == "c":
            plain = self._packed.view(self._packed.real.dtype)
        elif dtype.kind in "bV" or dtype.itemsize < 4:
            plain = self._packed.view(np.uint8)
        else:
            plain = self._packed
        np.save(folder / self.file, plain)

    def load_if_changed(self, folder: Path) -> NDArray[Any] | None:
        """Reads `file` back. Bytes are compared, since a NaN differs from itself."""
        after = np.load(folder / self.file).reshape(-1).view(np.uint8)
        if np.array_equal(after, self._packed.reshape(-1).view(np.uint8)):
            return None
        changed: NDArray[Any] = after.view(self._packed.dtype).reshape(self.array.shape)
        return changed

    def why_unwritable(self, buffers: Sequence["Buffer"]) -> str:
        """Completes "the kernel wrote to argument 1, which ...". Empty if it can be filled."""
        array = self.array
        if any(step == 0 and n > 1 for step, n in zip(array.strides, array.shape, strict=True)):
            return "is broadcast, so that its elements share memory. Pass a copy"
        if not array.flags.writeable:
            return "is read-only. Pass a copy"
        if self._needs_gradient:
            return "requires a gradient, and autograd would not see the change. Pass t.detach()"
        for other in buffers:
            if other is not self and np.shares_memory(array, other.array):
                return (
                    f"shares memory with argument {other.index}. Each argument gets a buffer of "
                    "its own, so the kernel did not see them overlap. Pass a copy for one of them"
                )
        return ""


class Arguments:
    """The arguments of one launch, whose buffers travel as .npy files in `folder`."""

    def __init__(self, values: Sequence[object], folder: Path) -> None:
        self._folder = folder
        self._buffers: list[Buffer] = []
        self.words = [f"--arg={self._add(index, value)}" for index, value in enumerate(values)]

    def _add(self, index: int, value: object) -> str:
        if isinstance(value, Shared):
            return f"shared[{value.bytes}]"
        if isinstance(value, np.void):
            # As bytes, so that the record keeps the padding that its dtype gives it.
            return "{" + ",".join(f"u8={byte}" for byte in value.tobytes()) + "}"
        if isinstance(value, tuple):
            return "{" + ",".join(_number(index, field) for field in value) + "}"
        if isinstance(value, int | float | complex | np.generic):
            return _number(index, value)
        buffer = Buffer(index, value)
        buffer.save(self._folder)
        self._buffers.append(buffer)
        return f"@{buffer.file}"

    def save_words(self) -> list[str]:
        """The options that leave each buffer in its file for write_back()."""
        return [f"--save={buffer.index}=after/{buffer.file}" for buffer in self._buffers]

    def write_back(self) -> None:
        """Fills the caller's arrays: all of those that the kernel changed, or none."""
        loaded = [(each, each.load_if_changed(self._folder / "after")) for each in self._buffers]
        changed = [(buffer, content) for buffer, content in loaded if content is not None]
        for buffer, _ in changed:
            if why := buffer.why_unwritable(self._buffers):
                raise InputError(f"the kernel wrote to argument {buffer.index}, which {why}.")
        for buffer, content in changed:
            buffer.array[...] = content


def _number(index: int, value: object) -> str:
    """Lockstep checks the type against the parameter's, so a wrong guess is never silent."""
    if isinstance(value, bool | np.bool_):
        return f"u8={int(value)}"
    if isinstance(value, np.integer):
        if value.itemsize == 1:
            return f"u8={int(value) % 256}"
        return f"{value.dtype.kind}{max(32, 8 * value.itemsize)}={value}"
    if isinstance(value, np.floating):
        return f"f{8 * value.itemsize}={float(value)!r}"
    if isinstance(value, float):
        return f"f32={value!r}"
    if isinstance(value, int):
        if not -(2**31) <= value < 2**31:
            raise InputError(
                f"argument {index} is {value}, which does not fit the 32 bits that a plain int is "
                "sent as. Give its type, as in numpy.int64(n) or numpy.uint32(n)."
            )
        return f"i32={value}"
    raise InputError(
        f"argument {index} has a {type(value).__name__} where a real number belongs. Give a struct "
        "or a vector as a flat tuple of numbers."
    )


def _is_on_cpu(value: Any) -> bool:
    # A tensor is asked first, since DLPack has no name for some of PyTorch's devices.
    if hasattr(value, "is_cpu"):
        return bool(value.is_cpu)
    return not hasattr(value, "__dlpack_device__") or value.__dlpack_device__()[0] == _DLPACK_CPU


def _view_of(index: int, value: Any) -> NDArray[Any]:
    """An array over the value's own memory, so that writing to it fills the value."""
    if isinstance(value, np.ndarray):
        return np.asarray(value)
    if not _is_on_cpu(value):
        raise InputError(
            f"argument {index} is not in the CPU's memory. Copy it there, as with t.cpu()."
        )
    # Whoever has a tensor has imported PyTorch, which this package does not depend on.
    torch = sys.modules.get("torch")
    if torch is not None and isinstance(value, torch.Tensor):
        tensor = value.detach()
        try:
            # NumPy has no bfloat16, and only the bits matter here.
            bits = tensor.view(torch.int16) if tensor.dtype == torch.bfloat16 else tensor
            return np.asarray(bits.numpy())
        except (RuntimeError, TypeError) as error:
            raise InputError(f"argument {index} is not a plain tensor: {error}") from error
    try:
        return np.asarray(memoryview(value))
    except TypeError:
        if hasattr(value, "__dlpack__"):
            return np.from_dlpack(value)
    raise InputError(
        f"argument {index} is a {type(value).__name__}. Give a NumPy array, a CPU tensor, a number "
        "such as numpy.int32(5), a tuple of numbers for a struct, or lockstep.Shared(bytes)."
    )
