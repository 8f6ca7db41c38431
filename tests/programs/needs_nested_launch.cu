// A template's launch of itself, of which the compiler says only that no function matches.
template <int kThreads>
__global__ void descend(int depth) {
  if (depth > 0) descend<kThreads><<<1, kThreads>>>(depth - 1);  // unsupported: launches a kernel
}

int main() { descend<32><<<1, 32>>>(2); }
