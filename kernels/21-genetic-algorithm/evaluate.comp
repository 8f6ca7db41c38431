#version 450
// Each invocation works out the cost of one of n individuals.
// Gene g of individual i is genes[g * n + i].

layout(local_size_x_id = 0) in;

layout(std430, binding = 0) readonly buffer Genes { float genes[]; };
layout(std430, binding = 1) buffer Costs { float costs[]; };
layout(push_constant) uniform Arguments { uint n; uint gene_count; float ripple; };

void main() {
  const uint i = gl_GlobalInvocationID.x;
  if (i >= n) return;

  // TODO: add up x * x + ripple * off * off over the individual's genes, where `off` is x less the
  //       nearest whole number. Store the sum in costs[i].
}
