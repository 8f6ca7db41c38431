"""An OpenCL program that knows nothing of Lockstep. Its argument chooses what it does."""

import sys

import numpy as np
import pyopencl as cl

SOURCE = """
__kernel void twice(__global const float* x, __global float* y, __global const float* bias) {
  const size_t i = get_global_id(0);
  y[i] = 2 * x[i] + (bias ? bias[i] : 0);  // the sum
}
__kernel void first_row(__read_only image2d_t picture, sampler_t near, __global float* y) {
  y[get_global_id(0)] = read_imagef(picture, near, (int2)(get_global_id(0), 0)).x;
}
"""
ONE_LINE = (
    "__kernel void shift(__global float* y) {"
    "  const size_t i = get_global_id(0);"
    "  y[i] = y[(i + 1) % get_global_size(0)];"  # the race
    "}"
)

mode = sys.argv[1]
context = cl.Context(cl.get_platforms()[0].get_devices(cl.device_type.GPU)[:1])
queue = cl.CommandQueue(context)
program = cl.Program(context, SOURCE).build()
flags = cl.mem_flags
x = cl.Buffer(context, flags.READ_ONLY, 400)
y = cl.Buffer(context, flags.READ_ONLY if mode == "flags" else flags.READ_WRITE, 400)
mapped, _ = cl.enqueue_map_buffer(queue, x, cl.map_flags.WRITE, 0, 100, np.float32)
mapped[: 99 if mode == "unset" else 100] = 3
mapped.base.release(queue)

program.twice(queue, (90,), None, x, y, None, global_offset=(11 if mode == "past" else 10,))
pixels = np.full((4, 10, 4), 5, np.float32)
picture = cl.image_from_array(context, pixels, 4)
near = cl.Sampler(context, False, cl.addressing_mode.NONE, cl.filter_mode.NEAREST)
program.first_row(queue, (10,), None, picture, near, y)
if mode == "race":
    cl.Program(context, ONE_LINE).build().shift(queue, (100,), (50,), y)
result = np.empty(100, np.float32)
cl.enqueue_copy(queue, result, y)
print("total", int(result.sum()))
