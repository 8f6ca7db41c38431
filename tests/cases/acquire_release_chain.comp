#version 450
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer Sync { uint ticket; uint turn; };
layout(binding = 1) devicecoherent buffer Values { uint values[]; };
void main() {
  uint me = atomicAdd(ticket, 1u);
  while (atomicLoad(turn, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquire) != me) {}
  values[me] = me == 0u ? 1u : 3u * values[me - 1u];
  atomicStore(turn, me + 1u, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
}
// launch: --groups 4 --group-size 1 --arg u32[2]:zeros --arg u32[4]
// expect: clean
// result: 1 1 3 9 27
