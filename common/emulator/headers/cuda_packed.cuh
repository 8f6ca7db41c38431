// CUDA's intrinsics on the four bytes, or the two halves, of a word.
#pragma once

#define LOCKSTEP_DOT_PRODUCTS(T, Byte, Half, Bytes, Halves)                                      \
  LOCKSTEP_BUILTIN T __dp4a(T a, T b, T sum) {                                                   \
    for (int k = 0; k < 32; k += 8) sum += (Byte)(a >> k) * (Byte)(b >> k);                      \
    return sum;                                                                                  \
  }                                                                                              \
  LOCKSTEP_BUILTIN T __dp2a_lo(T a, T b, T sum) {                                                \
    return sum + (Half)a * (Byte)b + (Half)(a >> 16) * (Byte)(b >> 8);                           \
  }                                                                                              \
  LOCKSTEP_BUILTIN T __dp2a_hi(T a, T b, T sum) { return __dp2a_lo(a, b >> 16, sum); }           \
  LOCKSTEP_BUILTIN T __dp4a(Bytes a, Bytes b, T sum) {                                           \
    return sum + a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;                                  \
  }                                                                                              \
  LOCKSTEP_BUILTIN T __dp2a_lo(Halves a, Bytes b, T sum) { return sum + a.x * b.x + a.y * b.y; } \
  LOCKSTEP_BUILTIN T __dp2a_hi(Halves a, Bytes b, T sum) { return sum + a.x * b.z + a.y * b.w; }
LOCKSTEP_DOT_PRODUCTS(int, signed char, short, char4, short2)
LOCKSTEP_DOT_PRODUCTS(unsigned, unsigned char, unsigned short, uchar4, ushort2)

/// What to do with one part of each word. `low` and `high` are the ends of the part's range.
#define LOCKSTEP_PARTS(name, Part, low, high, formula)                            \
  LOCKSTEP_BUILTIN unsigned name(unsigned x, unsigned y = 0) {                    \
    unsigned word = 0;                                                            \
    for (unsigned k = 0; k < 32; k += 8 * sizeof(Part)) {                         \
      const int a = (Part)(x >> k), b = (Part)(y >> k), least = low, most = high; \
      word |= (unsigned)((formula) & (most - least)) << k;                        \
    }                                                                             \
    return word;                                                                  \
  }
#define LOCKSTEP_SIGNED(name, formula)                        \
  LOCKSTEP_PARTS(__v##name##2, short, -32768, 32767, formula) \
  LOCKSTEP_PARTS(__v##name##4, signed char, -128, 127, formula)
#define LOCKSTEP_UNSIGNED(name, formula)                          \
  LOCKSTEP_PARTS(__v##name##2, unsigned short, 0, 65535, formula) \
  LOCKSTEP_PARTS(__v##name##4, unsigned char, 0, 255, formula)
#define LOCKSTEP_EITHER(name, formula) \
  LOCKSTEP_SIGNED(name##s, formula) LOCKSTEP_UNSIGNED(name##u, formula)
#define LOCKSTEP_SATURATED(value) min(max(value, least), most)

// clang-format off
LOCKSTEP_SIGNED(add, a + b) LOCKSTEP_SIGNED(addss, LOCKSTEP_SATURATED(a + b)) LOCKSTEP_UNSIGNED(addus, LOCKSTEP_SATURATED(a + b))
LOCKSTEP_SIGNED(sub, a - b) LOCKSTEP_SIGNED(subss, LOCKSTEP_SATURATED(a - b)) LOCKSTEP_UNSIGNED(subus, LOCKSTEP_SATURATED(a - b))
LOCKSTEP_SIGNED(abs, abs(a)) LOCKSTEP_SIGNED(absss, LOCKSTEP_SATURATED(abs(a)))
LOCKSTEP_SIGNED(neg, -a) LOCKSTEP_SIGNED(negss, LOCKSTEP_SATURATED(-a))
LOCKSTEP_EITHER(min, min(a, b)) LOCKSTEP_EITHER(max, max(a, b)) LOCKSTEP_EITHER(absdiff, abs(a - b))
LOCKSTEP_EITHER(avg, (a + b + (a + b >= 0)) >> 1) LOCKSTEP_UNSIGNED(haddu, (a + b) >> 1)
// A `cmp` gives all ones for true, and a `set` gives 1.
#define LOCKSTEP_TESTS(KIND, name, op) KIND(cmp##name, -(a op b)) KIND(set##name, a op b)
LOCKSTEP_TESTS(LOCKSTEP_SIGNED, eq, ==) LOCKSTEP_TESTS(LOCKSTEP_SIGNED, ne, !=)
LOCKSTEP_TESTS(LOCKSTEP_EITHER, lt, <) LOCKSTEP_TESTS(LOCKSTEP_EITHER, le, <=)
LOCKSTEP_TESTS(LOCKSTEP_EITHER, gt, >) LOCKSTEP_TESTS(LOCKSTEP_EITHER, ge, >=)
// clang-format on

#define LOCKSTEP_SUMS_OF_DIFFERENCES(sign)                            \
  LOCKSTEP_BUILTIN unsigned __vsad##sign##2(unsigned a, unsigned b) { \
    return __dp2a_lo(__vabsdiff##sign##2(a, b), 0x0101u, 0u);         \
  }                                                                   \
  LOCKSTEP_BUILTIN unsigned __vsad##sign##4(unsigned a, unsigned b) { \
    return __dp4a(__vabsdiff##sign##4(a, b), 0x01010101u, 0u);        \
  }
                                                    LOCKSTEP_SUMS_OF_DIFFERENCES(s)
                                                        LOCKSTEP_SUMS_OF_DIFFERENCES(u)
