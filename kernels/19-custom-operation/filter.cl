// TODO: Take the number of taps from a macro TAPS, and drop the parameter.
__kernel void filter(__global const float* x, __global const float* weights, __global float* y,
                     uint outputs, uint taps) {
  const uint i = get_global_id(0);
  if (i >= outputs) return;
  float sum = 0.0f;
  for (uint k = 0; k < taps; ++k) sum += weights[k] * x[i + k];
  y[i] = sum;
}

// An editor cannot see the host's build options, so this line gives it a value to show.
// launch: -D TAPS=5
