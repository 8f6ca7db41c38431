import pytest

import lockstep


@pytest.fixture(scope="session")
def add_index() -> lockstep.Kernel:
    """Shows the order in which it sees the elements. GLSL compiles fastest."""
    return lockstep.Kernel(
        """#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer X { float x[]; };
layout(binding = 1) buffer Y { float y[]; };
void main() { uint i = gl_GlobalInvocationID.x; y[i] = x[i] + 100 * i; }
""",
        "glsl",
    )


@pytest.fixture
def mock_program(tmp_path, monkeypatch):
    """Puts a shell script in the place of `lockstep`, which is missing until this is called."""
    program = tmp_path / "lockstep"
    monkeypatch.setenv("LOCKSTEP_PROGRAM", str(program))

    def write(script):
        program.write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)

    return write
