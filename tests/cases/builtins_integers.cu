// CUDA's integer intrinsics and vector types, against values from their definitions.

// report[0] counts the checks that failed, and report[1] is the line of the first.
#define CHECK(...) \
  if (!(__VA_ARGS__) && atomicAdd(report, 1) == 0) report[1] = __LINE__

static_assert(sizeof(char3) == 3 && alignof(char4) == 4 && alignof(short2) == 4);
static_assert(alignof(ushort4) == 8 && sizeof(float3) == 12 && alignof(float2) == 8);
static_assert(alignof(int4) == 16 && alignof(double2) == 16 && sizeof(ulonglong3) == 24);

__global__ void integers(int* report, int zero) {
  CHECK(__popc(0xe87c9668u + zero) == 0x10);
  CHECK(__popc(0x3aa567u + zero) == 0xd);
  CHECK(__popc(0x0u + zero) == 0x0);
  CHECK(__popcll(0xa8dbd25e63b229f0ull + zero) == 0x21);
  CHECK(__popcll(0x2784579e30691cull + zero) == 0x19);
  CHECK(__popcll(0x0ull + zero) == 0x0);
  CHECK(__clz(-0x714e748 + zero) == 0x0);
  CHECK(__clz(0xd67bb + zero) == 0xc);
  CHECK(__clz(0x0 + zero) == 0x20);
  CHECK(__clzll(-0x4800cc80a351c48ll + zero) == 0x0);
  CHECK(__clzll(0x3d88da504b74ball + zero) == 0xa);
  CHECK(__clzll(0x0ll + zero) == 0x40);
  CHECK(__ffs(-0x5fd02560 + zero) == 0x6);
  CHECK(__ffs(0x3c38f3 + zero) == 0x1);
  CHECK(__ffs(0x0 + zero) == 0x0);
  CHECK(__ffsll(-0x88f3dd9cd9955c8ll + zero) == 0x4);
  CHECK(__ffsll(0x171dbc0585a01cll + zero) == 0x3);
  CHECK(__ffsll(0x0ll + zero) == 0x0);
  CHECK(__brev(0xc3892df8u + zero) == 0x1fb491c3);
  CHECK(__brev(0x134977u + zero) == 0xee92c800);
  CHECK(__brev(0x0u + zero) == 0x0);
  CHECK(__brevll(0x80ddb74d960d5a88ull + zero) == 0x115ab069b2edbb01);
  CHECK(__brevll(0x13d65910e6d8e6ull + zero) == 0x671b67089a6bc800);
  CHECK(__brevll(0x0ull + zero) == 0x0);
  CHECK(__mulhi(-0x4db76e6f + zero, -0x50b2b37a) == 0x187f9289);
  CHECK(__mulhi(0x5a329929 + zero, -0x78b43187) == -0x2a8734d3);
  CHECK(__umulhi(0xc19521feu + zero, 0xf06313ffu) == 0xb5c6bba9);
  CHECK(__umulhi(0x5ff94880u + zero, 0xec250e9du) == 0x5887b357);
  CHECK(__mul64hi(-0x7b5fed1798802ec7ll + zero, -0x2241bbf694c7bcf7ll) == 0x10826b6e3d508788);
  CHECK(__mul64hi(0x5fb277b73ec28d0ll + zero, -0x5bcaa46605457d9ll) == -0x225030d511ac3c);
  CHECK(__umul64hi(0xb24f3e81f453324eull + zero, 0xedfde4163eff8b3full) == 0xa5c4340d27fbc79f);
  CHECK(__umul64hi(0x2d69dd198332f05aull + zero, 0xe346f5ae403a960aull) == 0x285175954e4298d4);
  CHECK(__mul24(-0x982ad8c + zero, -0x69054485) == -0x2746a644);
  CHECK(__mul24(0x660b8618 + zero, -0x11f58955) == -0x6b8e5df8);
  CHECK(__umul24(0xcbbdbb01u + zero, 0xeed78f5du) == 0x4e397e5d);
  CHECK(__umul24(0xbabc82fu + zero, 0xab9d62cdu) == 0x11044ba3);
  CHECK(__hadd(-0x7cb3e497 + zero, -0x232af9e4) == -0x4fef6f3e);
  CHECK(__hadd(0x2b83cb38 + zero, -0x9b3e47e) == 0x10e7f35d);
  CHECK(__rhadd(-0x4c21f707 + zero, -0x686de194) == -0x5a47ec4d);
  CHECK(__rhadd(0x288ce6e6 + zero, -0x69486882) == -0x205dc0ce);
  CHECK(__uhadd(0xcc7c6d81u + zero, 0xa07657d6u) == 0xb67962ab);
  CHECK(__uhadd(0x5836df70u + zero, 0xff94be87u) == 0xabe5cefb);
  CHECK(__urhadd(0xfbd9e8a1u + zero, 0xb85a5cd2u) == 0xda1a22ba);
  CHECK(__urhadd(0x7e4c2800u + zero, 0xc44abc3fu) == 0xa14b7220);
  CHECK(__sad(-0x138e80eb + zero, -0x77da3834, 0xbd953dc2u) == 0x21e0f50b);
  CHECK(__sad(0x69c40d28 + zero, -0x45acc41d, 0x35fc248au) == 0xe56cf5cf);
  CHECK(__usad(0xa547f19cu + zero, 0xfaa30facu, 0xa36939efu) == 0xf8c457ff);
  CHECK(__usad(0x3f2d1c98u + zero, 0xeb51a69fu, 0x10b693d1u) == 0xbcdb1dd8);
  CHECK(__funnelshift_l(0xfb368220u + zero, 0x90656c8fu, 0xd) == 0xad91ff66);
  CHECK(__funnelshift_l(0x64dd7f31u + zero, 0x8da61261u, 0x25) == 0xb4c24c2c);
  CHECK(__funnelshift_r(0xdf7cc5d8u + zero, 0x8f0b9752u, 0xd) == 0xba96fbe6);
  CHECK(__funnelshift_r(0x3a00fae7u + zero, 0xffe90f84u, 0x25) == 0x21d007d7);
  CHECK(__funnelshift_lc(0xab56955du + zero, 0x85ae8770u, 0xd) == 0xd0ee156a);
  CHECK(__funnelshift_lc(0x5d606babu + zero, 0xbd514356u, 0x25) == 0x5d606bab);
  CHECK(__funnelshift_rc(0xf8573797u + zero, 0xe6e053f7u, 0xd) == 0x9fbfc2b9);
  CHECK(__funnelshift_rc(0x7e837cfbu + zero, 0xfadb3f37u, 0x25) == 0xfadb3f37);
  CHECK(__byte_perm(0xefe8b3b5u + zero, 0xde28123cu, 0x7250) == 0xdee812b5);
  CHECK(__byte_perm(0x22db0ef9u + zero, 0xe4193297u, 0x3416) == 0x22970e19);
  CHECK(__dp4a(-0x7f46e4d2 + zero, -0x6fd81a2d, -0x3470eec9) == -0x3470cc89);
  CHECK(__dp4a(0x58e88bdb + zero, -0x2b01718c, 0x613bd799) == 0x613bebff);
  CHECK(__dp4a(0xce424b92u + zero, 0x8f2f3949u, 0xab163406u) == 0xab16ed8b);
  CHECK(__dp4a(0x3e2aeef0u + zero, 0xe28715ccu, 0x586eda45u) == 0x586ff9ed);
  CHECK(umin(0xb74acffbu + zero, 0xf4f6717cu) == 0xb74acffb);
  CHECK(umin(0x53291ccau + zero, 0xca531806u) == 0x53291cca);
  CHECK(umax(0xda1101aau + zero, 0xf96bfa00u) == 0xf96bfa00);
  CHECK(umax(0x2016af5du + zero, 0xd5f86534u) == 0xd5f86534);
  CHECK(llmin(-0x97cd49db9efc5d5ll + zero, -0x5a4192947fe91eb3ll) == -0x5a4192947fe91eb3);
  CHECK(llmin(0x5270a8ac461cb6e0ll + zero, -0x15fde9e40fff0150ll) == -0x15fde9e40fff0150);
  CHECK(llmax(-0x266370e3976e92f8ll + zero, -0x214d7f19d3d8cefbll) == -0x214d7f19d3d8cefb);
  CHECK(llmax(0x7a6f21c75d411b0dll + zero, -0x3c3e9595dbaf2e3dll) == 0x7a6f21c75d411b0d);
  CHECK(ullmin(0xaa8a49f0faeeb40cull + zero, 0xeff83f045caded41ull) == 0xaa8a49f0faeeb40c);
  CHECK(ullmin(0x5c1eafbd142ea4cdull + zero, 0x95fe6b436aa87c09ull) == 0x5c1eafbd142ea4cd);
  CHECK(ullmax(0xc7c66f539de552ddull + zero, 0xaa61e48884366826ull) == 0xc7c66f539de552dd);
  CHECK(ullmax(0x632986618d9f0711ull + zero, 0xdc368a96454cfe2bull) == 0xdc368a96454cfe2b);
  CHECK(min(-0x1050aa8 + zero, -0x4ded3bb1) == -0x4ded3bb1);
  CHECK(min(0x3874ee02 + zero, -0x2cc8f6c5) == -0x2cc8f6c5);
  CHECK(max(-0x47ed1d66d1bad7d6ll + zero, -0x5e7f9ef7d1c89475ll) == -0x47ed1d66d1bad7d6);
  CHECK(max(0x1cf58472fad18c6all + zero, -0x6ee897471bb2595all) == 0x1cf58472fad18c6a);
  CHECK(min(-0x63a0b8ab + zero, 0xf7cd9231u) == 0x9c5f4755);
  CHECK(min(0x18c00610 + zero, 0x84906d38u) == 0x18c00610);
  CHECK(max(0xf71fe0ac6a5d89bdull + zero, -0x636178ad5664d3d8ll) == 0xf71fe0ac6a5d89bd);
  CHECK(max(0x739b7a7eb7cfd891ull + zero, -0x4c1ca5cea6444bcall) == 0xb3e35a3159bbb436);
  CHECK(abs(-0xc42bdc8 + zero) == 0xc42bdc8);
  CHECK(abs(0x1a3e22 + zero) == 0x1a3e22);
  CHECK(abs(0x0 + zero) == 0x0);
  CHECK(llabs(-0x2b2b54f44fa72d18ll + zero) == 0x2b2b54f44fa72d18);
  CHECK(llabs(0x2744a28cc8678bll + zero) == 0x2744a28cc8678b);
  CHECK(llabs(0x0ll + zero) == 0x0);
  CHECK(labs(zero - 5L) == 5 && make_uchar4(1, 2, 3, zero + 4).w == 4 && dim3(2, 3).z == 1);
}
// launch: --groups 1 --group-size 1 --arg i32[2]:zeros --arg i32=0
// expect: clean
// result: 0 0 0
