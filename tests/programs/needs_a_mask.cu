// Books from before Volta shuffle with no mask.
__global__ void pass(int* x) { *x = __shfl_down(*x, 1); }  // compile-error: ends in `_sync`

int main() { pass<<<1, 32>>>(nullptr); }
