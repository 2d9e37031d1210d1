#pragma once

#include "core/sweep/sweep.h"
#include "tests/support/builds.h"

namespace warpdesk::test {

[[nodiscard]] inline SweepRequest sweepRequestFor(const QString& name, const QByteArray& text,
                                                  const QStringList& axes) {
    SweepRequest request{{{'/' + name, text, false, {}, {.architectures = {{90}}, .compiler = Compiler::Nvrtc}}}};
    for (const QString& axis : axes)
        request.plan.axes.append(parseAxis(axis).value());
    return request;
}

/// MODE 0 is right, 1 gives one wrong element, 2 writes past the end and 3 does not compile.
[[nodiscard]] inline SweepRequest fillSweepRequest(const QStringList& axes) {
    SweepRequest request = sweepRequestFor("k.cu", R"(#ifndef MODE
        #define MODE 0
        #endif
        static_assert(MODE != 3, "mode 3");
        __global__ void k(int* p) {
            int i = blockIdx.x * blockDim.x + threadIdx.x;
            p[i + (MODE == 2)] = i + (MODE == 1 && i == 7);
        })",
                                           axes);
    request.run.launch = {.size = Dim3{64}, .block = Dim3{64}, .arguments = {"i32[64]"}};
    return request;
}

[[nodiscard]] inline QString statusesOf(const Sweep& sweep) {
    QStringList statuses;
    for (const Trial& trial : sweep.trials)
        statuses.append(toString(trial.status));
    return statuses.join(' ');
}

} // namespace warpdesk::test
