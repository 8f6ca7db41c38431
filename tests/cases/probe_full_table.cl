__kernel void insert(__global uint *table, uint slots)
{
    uint key = get_global_id(0) + 1, h = key * 2654435761u % slots;
    while (atomic_cmpxchg(table + h, 0u, key) != 0)
        h = (h + 1) % slots;
}
// launch: --groups 1 --group-size 40 --arg u32[32]:zeros --arg u32=32
// expect: hang 4,5
