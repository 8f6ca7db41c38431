// The newest token's attention to the positions from 0 to `position`, which is its own. Each block
// does one head, which owns `head_size` neighbouring elements of every vector.
//
//   qkv      starts with the query, of `width` floats
//   keys     `width` rows of `capacity`: a column for each position
//   values   `capacity` rows of `width`: a row for each position
//   mixed    the result, of `width` floats
//
// The host defines GROUP_SIZE, and `head_size` is no more than that.
__global__ void attend(const float* qkv, const float* keys, const float* values, float* mixed,
                       unsigned width, unsigned head_size, unsigned capacity, unsigned position) {
  __shared__ float scores[GROUP_SIZE];
  const unsigned t = threadIdx.x;
  const unsigned head = blockIdx.x;
  const unsigned base = head * head_size;
  const unsigned count = position + 1;

  // The running softmax. `total` and `blend` are both relative to exp(highest).
  float highest = -1e30f;
  float total = 0.0f;
  float blend = 0.0f;
  for (unsigned first = 0; first < count; first += GROUP_SIZE) {
    const unsigned here = min(count - first, (unsigned)GROUP_SIZE);

    // A thread for each position of the tile, so neighbours read neighbouring keys.
    if (t < here) {
      float score = 0.0f;
      for (unsigned d = 0; d < head_size; ++d) {
        const unsigned i = base + d;
        score += qkv[i] * keys[i * capacity + first + t];
      }
      scores[t] = score * rsqrtf((float)head_size);
    }
    __syncthreads();

    // A thread for each element of the head, so neighbours read neighbouring values.
    if (t < head_size) {
      float raised = highest;
      for (unsigned j = 0; j < here; ++j) raised = fmaxf(raised, scores[j]);
      const float shrink = expf(highest - raised);
      highest = raised;
      total *= shrink;
      blend *= shrink;
      for (unsigned j = 0; j < here; ++j) {
        const float weight = expf(scores[j] - highest);
        total += weight;
        blend += weight * values[(first + j) * width + base + t];
      }
    }
    __syncthreads();  // The next tile overwrites the scores.
  }
  if (t < head_size) mixed[base + t] = blend / total;
}
