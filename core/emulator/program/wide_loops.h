#pragma once

/// Compiles a function of loops over lanes a second time for AVX2. The loader picks the one that the machine can run.
#if defined(__x86_64__) && !defined(__clang__)
#define WD_WIDE_LOOPS [[gnu::flatten, gnu::target_clones("avx2", "default")]]
#else
#define WD_WIDE_LOOPS
#endif
