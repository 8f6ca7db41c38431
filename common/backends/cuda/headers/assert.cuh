// <assert.h> for device code. Both compilers define assert() themselves.
#pragma once
