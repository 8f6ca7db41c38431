#include "backends/isolated/isolated.hpp"

int main() { lockstep::serve_parent(); }
