// Built for any x86-64, and run before the library's other initialisers, which may hold AVX2 already.
#include <cstdio>
#include <cstdlib>

namespace {

[[gnu::constructor(101)]] void require_avx2() {
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2")) {
        if (!TEHON_NEEDS_AVX512 || __builtin_cpu_supports("avx512bw")) return;
        std::fputs("tehon: this build needs a CPU with AVX-512; build it with -DTEHON_ARCH=x86-64-v3\n",
                   stderr);
    } else {
        std::fputs("tehon: needs a CPU with AVX2 and FMA (x86-64-v3), and this one lacks them\n", stderr);
    }
    std::_Exit(3);
}

}  // namespace
