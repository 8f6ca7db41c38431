// Blends the rows of v, weighted by the softmax of a row of `scores`. Each work-item makes one
// element of o. v and o are heads x tokens x HEAD_SIZE. The host defines HEAD_SIZE.

__kernel void blend(__global const float* scores, __global const float* v, __global float* o,
                    uint tokens) {
  const uint d = get_local_id(0);
  const uint query = get_global_id(1);
  // The rows of `scores`, v and o that belong to earlier heads.
  const uint before = get_group_id(2) * tokens;

  // TODO: go once along this query's row of scores, and keep the largest score, the sum of the
  // weights, and the weighted sum of element d of the values.
  // TODO: store the second sum divided by the first.
}
