enum op { ADD, SUB, MUL };
float apply(enum op o, float a, float b)
{
    float r;
    switch (o) {
    case ADD: r = a + b; break;
    case SUB: r = a - b; break;
    case MUL: r = a * b; break;
    }
    return r;
}
__kernel void interpret(__global const int *code, __global float *x)
{
    int i = get_global_id(0);
    x[i] = apply(code[i] & 3, x[i], 2.0f);
}
// launch: --groups 1 --group-size 16 --arg i32[16]:iota --arg f32[16]:iota
// expect: uninitialized 10,15
