import html
import json
import pickle

import numpy as np
import pytest

import lockstep

RACE = """__global__ void shift(float* x) {
  float next = x[(threadIdx.x + 1) % 64];  // </iframe><script>
  x[threadIdx.x] = next;
}"""


def test_opencl_takes_a_name_defines_and_axes_and_prints(capsys):
    source = """
kernel void other() {}
kernel void mark(global int* x) {
  x[get_global_id(1) * 4 + get_global_id(0)] = BASE * get_group_id(1) + get_group_id(0);
  if (get_global_id(0) + get_global_id(1) == 0) printf("hello\\n");
}"""
    x = np.zeros((2, 4), np.int32)
    kernel = lockstep.Kernel(source, "OpenCL", name="mark", defines={"BASE": 10})
    run = kernel.run((2, 2), [2, 1], x)
    assert x.tolist() == [[0, 0, 1, 1], [10, 10, 11, 11]]
    assert run.output == capsys.readouterr().out == "hello\n"
    assert run.seconds > 0


def test_a_file_finds_its_headers_and_is_read_at_each_call(tmp_path, monkeypatch):
    folder = tmp_path / "Zoë's files"
    folder.mkdir()
    (folder / "value.h").write_text("#define VALUE 7\n")
    file = folder / "SET.CU"
    file.write_bytes(
        b'\xef\xbb\xbf#include "value.h"\r\n__global__ void set(int* x) { x[0] = VALUE; }\r\n'
    )
    monkeypatch.chdir(folder)
    kernel = lockstep.Kernel.load("SET.CU")
    monkeypatch.chdir(tmp_path)
    x = np.zeros(1, np.int32)
    kernel.run(1, 1, x)
    assert x[0] == 7

    file.write_text("__global__ void set(int* x) {\n  x[0] = missing;\n}\n")
    with pytest.raises(lockstep.KernelError, match=r"(?s)SET.CU:2.*x\[0\] = missing;") as raised:
        kernel.run(1, 1, x)
    assert raised.value.findings[0].kind == "compile-error"


def test_inspect_returns_a_race_with_both_its_lines():
    x = np.arange(64, dtype=np.float32)
    inspection = lockstep.Kernel(RACE).inspect(1, 64, x)
    race = inspection.errors[0]
    assert (race.kind, race.file) == ("race", "kernel.cu")
    assert {race.line, race.related[0].line} == {2, 3}
    assert "3 |   x[threadIdx.x] = next;" in repr(inspection)
    np.testing.assert_array_equal(x, np.arange(64))

    shown = inspection._repr_html_()
    assert html.escape(inspection.html) in shown
    assert "<script>" not in shown
    with pytest.raises(lockstep.KernelError, match="error: race") as raised:
        inspection.raise_errors()
    assert pickle.loads(pickle.dumps(raised.value)).findings == raised.value.findings


@pytest.mark.parametrize(
    ("source", "options", "kind"),
    [
        (RACE, {"inspect": True}, "race"),
        ("__global__ void far(float* x) { x[0] = 9; x[1 << 30] = 1; }", {}, "out-of-bounds"),
        ("__global__ void spin(volatile float* x) { while (x[0] == 0); }", {"timeout": 1}, "hang"),
        ("__global__ void typed(double* x) { x[0] = 1; }", {}, "bad-launch"),
    ],
    ids=["race", "out-of-bounds", "hang", "bad-launch"],
)
def test_a_failed_run_raises_and_changes_no_array(source, options, kind):
    x = np.arange(64, dtype=np.float32)
    with pytest.raises(lockstep.KernelError) as raised:
        lockstep.Kernel(source).run(1, 64, x, device="emulator", **options)
    assert raised.value.findings[0].kind == kind
    np.testing.assert_array_equal(x, np.arange(64))


def test_a_run_passes_a_warning_on(add_index, mock_program):
    warning = {"kind": "overflow", "severity": "warning", "message": "too large", "related": []}
    findings = [{**warning, "file": "kernel.comp", "line": 5}]
    mock_program(f"echo '{json.dumps({'format': 1, 'output': '', 'findings': findings})}'")
    with pytest.warns(RuntimeWarning, match="kernel.comp:5: warning: overflow"):
        add_index.run(1, 1)


def test_profile_estimates_for_the_card_that_is_named():
    kernel = lockstep.Kernel("""__global__ void gather(const float* x, float* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] = x[i * 8];
}""")
    x, y = np.ones(8 * 4096, np.float32), np.zeros(4096, np.float32)
    profile = kernel.profile(16, 256, x, y, gpu="t4")
    assert profile.gpu == "t4"
    assert profile.seconds > 0
    # Each lane is in a sector of its own.
    assert profile.counters["global_load_sectors"] == 4096
    assert max(profile.lines, key=lambda line: line.share).source == "  y[i] = x[i * 8];"
    assert "estimate for t4" in repr(profile)
    assert "<iframe" in profile._repr_html_()
    assert not y.any()

    with pytest.raises(lockstep.InputError, match="t44"):
        kernel.profile(16, 256, x, y, gpu="t44")
    with pytest.raises(lockstep.KernelError, match="out-of-bounds"):
        kernel.profile(16, 256, y, y)


def test_trace_gives_a_threads_events_with_their_values():
    kernel = lockstep.Kernel("""__global__ void twice(float* x) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  x[i] = 2 * x[i];
}""")
    x = np.array([0, 1, 2, 3, 4, 5, 6, np.inf], np.float32)

    def accesses(trace):
        return [(e.operation, e.line, e.index, e.value) for e in trace.events if e.variable == "x"]

    trace = kernel.trace(2, 4, x, group=1, thread=1)
    assert accesses(trace) == [("read", 3, 5, 5), ("write", 3, 5, 10)]
    assert "thread 1, line 3: write x[5] = 10" in repr(trace)
    assert "<iframe" in trace._repr_html_()
    assert not trace.truncated
    assert x[5] == 5
    assert ("write", 3, 7, np.inf) in accesses(kernel.trace(2, 4, x, group=(1, 0, 0)))

    assert lockstep.Kernel(RACE).trace(1, 64, np.zeros(64, np.float32)).errors[0].kind == "race"
    with pytest.raises(lockstep.KernelError, match="bad-launch"):
        kernel.trace(2, 4)
    with pytest.raises(lockstep.InputError):
        kernel.trace(2, 4, x, group=2)


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda _: lockstep.Kernel("softmax.cu"), r"use Kernel.load"),
        (lambda _: lockstep.Kernel("", "metal"), "Choose cuda, opencl or vulkan"),
        (lambda _: lockstep.Kernel.load("absent.cu"), "there is no file"),
        (lambda _: lockstep.Kernel.load(__file__), "cannot tell the language"),
        (lambda kernel: kernel.run(100 / 32, 32), "groups is 3.125"),
        (lambda kernel: kernel.run(np.zeros(4), 1), "starts with the groups"),
        (lambda kernel: kernel.run(1, 0), "at least 1"),
        (lambda kernel: kernel.run(1, 1, colour="red"), "--colour"),
    ],
)
def test_bad_input_gets_its_cause_and_remedy(add_index, attempt, words):
    with pytest.raises(lockstep.InputError, match=words):
        attempt(add_index)
