// What device code commonly takes from torch/extension.h, which reaches some 5,000 headers. If a kernel needs more, its
// preview is built again with the real ones.
#ifndef WARPDESK_LIGHT_TORCH
#define WARPDESK_LIGHT_TORCH

#include <c10/macros/Macros.h>
#include <c10/util/BFloat16.h>
#include <c10/util/Half.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <limits>
#include <type_traits>

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#if __has_include(<c10/util/Float8_e4m3fn.h>)
#include <c10/util/Float8_e4m3fn.h>
#include <c10/util/Float8_e5m2.h>
#endif

namespace at {
using namespace c10;
}
namespace torch {
using namespace at;
}

#endif
