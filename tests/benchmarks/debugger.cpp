// The debugger on -G builds of a 512 x 512 product: the way to a breakpoint in the last block, a step back, and memory.
#include "tests/benchmarks/cost.h"
#include "tests/core/emulator/debugged.h"

#include <QCoreApplication>

#include <cstdio>

namespace warpdesk::test {
namespace {

constexpr int size = 512;
constexpr double breakpointTarget = 1.5;
constexpr double stepTargetSeconds = 0.1;
constexpr double memoryTargetBytes = 320 << 20;

bool meetsTargets(const char* kernel, const char* lastStatement) {
    const QString path = sourcePath("tests/data/emulator/matrix_product.cu");
    const ptx::Module& module = emulatorKernels("matrix_product.cu", debugBuild());
    const QByteArray source = readFile(path).value();
    const auto line =
        static_cast<int>(
            source.left(source.indexOf(lastStatement, source.indexOf(kernel + QByteArray("(")))).count('\n')) +
        1;
    const QList<float> ones(qsizetype{size} * size, 1);
    emulator::Launch launch{kernel,
                            {size / 16, size / 16},
                            {16, 16},
                            0,
                            {bufferOf("c", ones), bufferOf("a", ones), bufferOf("b", ones), scalarOf(size)}};
    launch.checks = Checks::Bounds;
    const Cost plain = costOf([&] { std::ignore = runKernel(module, launch); });
    std::optional<Debugged> run;
    const Cost debugged = costOf([&] {
        run.emplace(module, launch, path)
            .move(
                {.motion = Motion::Continue, .breakpoints = {{{path, line}, "blockIdx.x == 31 && blockIdx.y == 31"}}});
    });
    if (run->stop.place.block != launch.grid.volume() - 1 || run->line() != line)
        qFatal("The debugger did not stop at the breakpoint.");
    QList<double> steps = tabulate(40, [&](int) { return costOf([&] { run->move({Motion::Over, true}); }).wall; });
    // A jump far back finds few checkpoints.
    run->goToVisit(100, 200, line);
    steps += tabulate(40, [&](int) { return costOf([&] { run->move({Motion::Over, true}); }).wall; });
    const double ratio = debugged.processor / plain.processor;
    std::printf("%-14s plain run %.2f s of processor time (%.2f s wall); to the breakpoint %.2fx (%.2f s wall); a step "
                "back %.0f ms, at most %.0f\n",
                kernel, plain.processor, plain.wall, ratio, debugged.wall, median(steps) * 1e3,
                std::ranges::max(steps) * 1e3);
    return ratio <= breakpointTarget && std::ranges::max(steps) < stepTargetSeconds;
}

/// Each pass changes all of a buffer, so checkpoints share nothing.
bool staysWithinMemory(int passes) {
    const double before = resetPeakOfMemory();
    const QByteArray body =
        fill("mov.u32 %r1, 0; L: mov.u32 %r2, 0; M: mad.wide.u32 %rd2, %r2, 4096, %rd1; st.global.u32 [%rd2], %r1;"
             "add.u32 %r2, %r2, 1; setp.lt.u32 %p1, %r2, 2048; @%p1 bra M;"
             "add.u32 %r1, %r1, 1; setp.lt.u32 %p1, %r1, %1; @%p1 bra L;",
             passes)
            .toUtf8();
    Debugged run(kernelAround(body),
                 {.kernel = "k", .block = {1024}, .parameters = {bufferOf("out", QList<int>(2 << 20))}});
    const Cost spent = costOf([&] { run.move({Motion::Continue}); });
    const double held = residentBytes("VmHWM") - before;
    std::printf("A run of %.1f s that keeps rewriting 8 MiB: %.0f MiB at most\n", spent.wall, held / (1 << 20));
    return run.stop.isAtEnd && held < memoryTargetBytes;
}

} // namespace
} // namespace warpdesk::test

int main(int argc, char** argv) {
    using namespace warpdesk::test;
    const QCoreApplication application(argc, argv);
    bool isMet = staysWithinMemory(400);
    isMet &= staysWithinMemory(2000);
    for (const char* kernel : {"product", "tiled_product"})
        isMet &= meetsTargets(kernel, "] = sum");
    std::printf("Targets: at most %.1fx the plain run, a step back under %.0f ms, under %.0f MiB\n", breakpointTarget,
                stepTargetSeconds * 1e3, memoryTargetBytes / (1 << 20));
    return isMet ? 0 : 1;
}
