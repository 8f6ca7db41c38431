// A scan shaped for a processor. Each work-group is one work-item, and so has a core to itself. It
// draws a chunk that fits its cache, adds it up, learns the sum of the earlier chunks, and scans
// the chunk while it is still in the cache. So memory is read once and written once.
//
// Chunks tell each other their sums by the look-back that scan_gpu.cl explains. As there, a
// work-item that has asked `patience` times adds up the earlier chunk itself.
//
// The host sets `ticket` and `posts` to zero, and launches at least a work-item for each core.
#ifndef CHUNK
#define CHUNK 32768  // A multiple of 16.
#endif

// A uint16 is one cache line. An ordinary store first reads the line that it is about to replace,
// and a non-temporal one does not. OpenCL C has no word for that, but clang has.
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#define STORE_PAST_CACHE(line, address) __builtin_nontemporal_store(line, address)
#define FETCH_SOON(address) __builtin_prefetch((const void*)(size_t)(address), 0, 2)
#else
#define STORE_PAST_CACHE(line, address) (*(address) = (line))
#define FETCH_SOON(address) prefetch(address, 1)
#endif

#define NOTHING 0
#define OWN_CHUNK 1
#define ALL_SO_FAR 2

// Each of a post's two words holds the kind and 16 bits of the sum.
void post(volatile __global uint* posts, uint chunk, uint kind, uint sum) {
  atomic_xchg(&posts[2 * chunk], kind << 16 | (sum & 0xffff));
  atomic_xchg(&posts[2 * chunk + 1], kind << 16 | sum >> 16);
}

// Doubling within a register. In blocks of 2, 4, 8 and then 16, each element of the upper half adds
// the last element of the lower half, which a swizzle such as .s1111 brings to it.
uint16 inclusive_scan(uint16 line) {
  const uint16 place = (uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  line += line.s0022446688aaccee & as_uint16((place & 1) != 0);
  line += line.s111155559999dddd & as_uint16((place & 2) != 0);
  line += line.s33333333bbbbbbbb & as_uint16((place & 4) != 0);
  return line + (line.s7777777777777777 & as_uint16((place & 8) != 0));
}

uint total_of(__global const uint16* lines, uint chunk) {
  uint16 sums = 0;
  for (size_t v = 0; v < CHUNK / 16; ++v) sums += lines[chunk * (CHUNK / 16) + v];
  return inclusive_scan(sums).sf;
}

// Returns an earlier chunk's kind and sum, with or without the help of whoever drew it.
uint2 ask(volatile __global uint* posts, __global const uint16* lines, uint chunk, uint patience) {
  for (uint look = 0; look < patience; ++look) {
    const uint low = atomic_or(&posts[2 * chunk], 0);
    const uint high = atomic_or(&posts[2 * chunk + 1], 0);
    const uint kind = low >> 16;
    if (kind != NOTHING && kind == high >> 16) return (uint2)(kind, high << 16 | (low & 0xffff));
  }
  return (uint2)(OWN_CHUNK, total_of(lines, chunk));
}

uint look_back(volatile __global uint* posts, __global const uint16* lines, uint chunk,
               uint patience) {
  uint sum = 0;
  while (chunk-- != 0) {
    const uint2 answer = ask(posts, lines, chunk, patience);
    sum += answer.y;
    if (answer.x == ALL_SO_FAR) break;
  }
  return sum;
}

__kernel void scan_cpu(__global const uint* restrict values, __global uint* restrict sums,
                       volatile __global uint* ticket, volatile __global uint* posts, uint n,
                       uint patience) {
  __global const uint16* lines = (__global const uint16*)values;
  __global uint16* sum_lines = (__global uint16*)sums;
  const uint whole_chunks = n / CHUNK;

  uint chunk = atomic_inc(ticket);
  while (chunk < whole_chunks) {
    const uint total = total_of(lines, chunk);
    post(posts, chunk, OWN_CHUNK, total);
    const uint before = look_back(posts, lines, chunk, patience);
    post(posts, chunk, ALL_SO_FAR, before + total);

    // Fetching the next chunk while this one is written keeps memory busy in both directions.
    const uint next = atomic_inc(ticket);
    const size_t first = chunk * (CHUNK / 16);
    const size_t ahead = min(next, whole_chunks - 1) * (CHUNK / 16);
    uint16 start = before;
    for (size_t v = 0; v < CHUNK / 16; ++v) {
      FETCH_SOON(lines + ahead + v);
      const uint16 line = lines[first + v];
      const uint16 ends = inclusive_scan(line);
      STORE_PAST_CACHE(start + ends - line, sum_lines + first + v);
      start += ends.sf;
    }
    chunk = next;
  }

  // The next ticket is for whatever is left, if anything is.
  if (chunk == whole_chunks) {
    uint sum = look_back(posts, lines, chunk, patience);
    for (uint i = chunk * CHUNK; i < n; ++i) {
      sums[i] = sum;
      sum += values[i];
    }
  }
}
