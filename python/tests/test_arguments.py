import array

import numpy as np
import pytest

import lockstep

LAYOUTS = {
    "by rows": lambda: np.zeros((3, 4), np.float32),
    "by columns": lambda: np.zeros((3, 4), np.float32, order="F"),
    "strided and reversed": lambda: np.zeros((6, 9), np.float32)[::-2, 1::2],
    "big-endian": lambda: np.zeros((2, 3, 2), ">f4"),
    "a field of records": lambda: np.zeros(12, [("tag", "u1"), ("value", "f4")])["value"],
    "no axes": lambda: np.zeros((), np.float32),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_is_seen_in_c_order_and_filled_in_place(add_index, layout):
    x, y = LAYOUTS[layout](), LAYOUTS[layout]()
    counting = np.arange(x.size).reshape(x.shape)
    x[...] = counting
    add_index.run(x.size, 1, x, y)
    np.testing.assert_array_equal(y, 101 * counting)
    np.testing.assert_array_equal(x, counting)


def test_a_view_leaves_the_rest_of_its_base_alone(add_index):
    base = np.array([1, 2, 3, 4], np.float32)
    add_index.run(2, 1, base[::2], base[1::2])
    assert base.tolist() == [1, 1, 3, 103]


def test_dlpack_and_the_buffer_protocol_are_taken(add_index):
    class Foreign:
        held = np.array([5, 6], np.float32)

        def __dlpack__(self, **options):
            return self.held.__dlpack__(**options)

    y = array.array("f", [0, 0])
    add_index.run(2, 1, Foreign(), y)
    assert y.tolist() == [5, 106]


def test_every_kind_of_argument_arrives():
    kernel = lockstep.Kernel("""
struct Pair { char tag; double value; };
__global__ void all(double* out, Pair* pairs, bool* flags, short* shorts, float2* turns, int a,
                    float b, double c, long long d, unsigned e, short f, signed char g, bool h,
                    float i, float2 j, Pair k) {
  extern __shared__ double staged[];
  double seen[] = {(double)a, b, c, (double)d, (double)e, (double)f, (double)g, (double)h, i, j.y,
                   k.value};
  for (int n = 0; n < 11; ++n) { staged[n] = seen[n]; out[n] = staged[n]; }
  pairs[1].value += pairs[1].tag;
  flags[1] = true;
  shorts[2] = -shorts[0];
  turns[0].y = turns[0].x;
}""")
    out = np.zeros(11)
    pairs = np.array([(1, 0.5), (2, 0.25)], np.dtype([("tag", "i1"), ("value", "f8")], align=True))
    flags, shorts = np.zeros(2, bool), np.array([300, 0, 0], np.int16)
    turns = np.array([3], np.complex64)
    numbers = [-7, 0.5, np.float64(0.1), np.int64(2**40), np.uint32(2**32 - 1), np.int16(-300)]
    numbers += [np.int8(-3), True, np.float32("-inf")]
    buffers = [out, pairs, flags, shorts, turns]
    kernel.run(1, 1, *buffers, *numbers, (1.0, 2.0), pairs[0], lockstep.Shared(88))
    assert out.tolist() == [*numbers, 2, 0.5]
    assert pairs.tolist() == [(1, 0.5), (2, 2.25)]
    assert flags.tolist() == [False, True]
    assert shorts.tolist() == [300, 0, -300]
    assert turns[0] == 3 + 3j


def test_an_input_may_be_read_only_and_hold_nan(add_index):
    y = np.zeros(2, np.float32)
    add_index.run(2, 1, np.broadcast_to(np.float32("nan"), 2), y)
    assert np.isnan(y).all()


def test_an_output_that_cannot_be_filled_is_refused(add_index):
    x = np.ones(2, np.float32)
    frozen = np.frombuffer(bytes(8), np.float32)
    for y, why in [
        (frozen, "is read-only"),
        (np.broadcast_to(np.float32(0), 2), "is broadcast"),
        (x, "shares memory with argument 0"),
    ]:
        with pytest.raises(lockstep.InputError, match=f"wrote to argument 1, which {why}"):
            add_index.run(2, 1, x, y)
    assert x.tolist() == [1, 1]


class OnGpu:
    def __dlpack_device__(self):
        return 2, 0


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ([1.0, 2.0], "is a list. Give a NumPy array"),
        ("x", "is a str"),
        (None, "is a NoneType"),
        (np.zeros(0), "is empty"),
        (np.array(["a"]), "holds <U1"),
        (np.array([None]), "holds object"),
        (2**31, r"is 2147483648.*numpy.int64"),
        (1j, "has a complex"),
        (OnGpu(), r"is not in the CPU's memory.*t.cpu\(\)"),
    ],
)
def test_a_bad_argument_is_named_with_its_remedy(add_index, value, words):
    with pytest.raises(lockstep.InputError, match=f"argument 1 {words}"):
        add_index.run(1, 1, np.zeros(1, np.float32), value)


@pytest.mark.torch
def test_tensors(add_index):
    import torch

    x = torch.arange(6.0, requires_grad=True).reshape(2, 3).t()
    y = torch.zeros(2, 6)[:, ::2].t()
    add_index.run(6, 1, x, y)
    assert torch.equal(y, x + 100 * torch.arange(6.0).reshape(3, 2))

    for refused, why in [
        (torch.zeros(6, requires_grad=True), "requires a gradient"),
        (torch.zeros(1).expand(6), "is broadcast"),
        (torch.zeros(6).to_sparse(), "not a plain tensor"),
        (torch.zeros(6, device="meta"), "not in the CPU's memory"),
    ]:
        with pytest.raises(lockstep.InputError, match=why):
            add_index.run(6, 1, x, refused)

    halves = torch.tensor([1.5, 2.0], dtype=torch.bfloat16)
    lockstep.Kernel("__global__ void negate(short* x) { x[0] ^= 0x8000; }").run(1, 1, halves)
    assert halves.tolist() == [-1.5, 2.0]
