#pragma once

#include "tests/benchmarks/timing.h"

#include <sys/resource.h>

namespace warpdesk::test {

/// Seconds on the clock, and of processor time over all threads and children, which other load disturbs less.
struct Cost {
    double wall = 0;
    double processor = 0;
};

[[nodiscard]] inline double processorSeconds() {
    double seconds = 0;
    for (const auto who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
        rusage usage{};
        getrusage(who, &usage);
        for (const timeval& time : {usage.ru_utime, usage.ru_stime})
            seconds += static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
    }
    return seconds;
}

template <typename Work>
Cost costOf(const Work& work) {
    const double before = processorSeconds();
    const double wall = secondsTakenBy(work);
    return {wall, processorSeconds() - before};
}

} // namespace warpdesk::test
