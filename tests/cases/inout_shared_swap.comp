#version 450
layout(local_size_x = 4) in;
struct Item { uint key; vec3 payload; };
layout(binding = 0) buffer Keys { uint keys[]; };
shared Item items[8];
void order(inout Item a, inout Item b) {
  if (a.key < b.key) { Item t = a; a = b; b = t; }
}
void main() {
  uint l = gl_LocalInvocationIndex;
  items[l].key = keys[l];
  items[l + 4u].key = keys[l + 4u];
  for (uint pass = 0u; pass < 8u; pass++) {
    barrier();
    uint i = 2u * l + (pass & 1u);
    if (i < 7u) order(items[i], items[i + 1u]);
  }
  barrier();
  keys[l] = items[l].key;
  keys[l + 4u] = items[l + 4u].key;
}
// launch: --groups 1 --group-size 4 --arg u32[8]:iota
// expect: clean
// result: 0 7 6 5 4 3 2 1 0
