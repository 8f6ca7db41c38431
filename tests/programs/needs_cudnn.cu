// A library that the emulator lacks is not the program's fault.
#include <cudnn.h>  // unsupported: cudnn.h

int main() { return cudnnGetVersion() == 0; }
