import re
from pathlib import Path

ROOT = Path(__file__).parent.parent.parent


def examples_in(page):
    return re.findall(r"(?s)```python\n(.*?)```", (ROOT / page).read_text("utf-8"))


def test_the_first_example_of_the_manual():
    names = {}
    exec(examples_in("docs/python.md")[0], names)
    assert names["y"].tolist() == [2.0 * i for i in range(100)]


def test_a_lessons_kernel_goes_into_lockstep_and_pyopencl(monkeypatch):
    monkeypatch.chdir(ROOT / "solutions" / "04-reduction")
    monkeypatch.setenv("PYOPENCL_CTX", "0")
    monkeypatch.setenv("PYOPENCL_NO_CACHE", "1")
    names = {}
    for example in examples_in("docs/next.md")[:2]:
        exec(example, names)
        assert names.pop("totals").tolist() == [256, 256, 256, 232]
