#pragma once

/// Compiles a function of loops over lanes again for AVX2 and AVX-512. The loader picks the one that the machine can
/// run.
#if defined(__x86_64__) && !defined(__clang__)
#define WD_WIDE_LOOPS [[gnu::flatten, gnu::target_clones("arch=x86-64-v4", "avx2", "default")]]
#else
#define WD_WIDE_LOOPS
#endif
