// A library's function that is declared, as by the toolkit's own header, and that the emulator lacks.
extern "C" int cufftXtClearCallback(int plan, int type);

int main() { return cufftXtClearCallback(0, 0); }  // unsupported: does not have `cufftXtClearCallback`
