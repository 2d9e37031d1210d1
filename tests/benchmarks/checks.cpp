// What all of the emulator's checks cost over bounds alone, in time and in memory, at two sizes.
#include "tests/benchmarks/timing.h"
#include "tests/core/emulator/emulated.h"

#include <QCoreApplication>

#include <cstdio>
#include <ctime>

namespace warpdesk::test {
namespace {

constexpr double timeTarget = 3;
constexpr double memoryTarget = 8;

struct Workload {
    const char* file;
    emulator::Launch launch;
    double touchedBytes = 0;
};

Workload trafficOf(const char* kernel, int scale, double touchedBuffers) {
    constexpr int threads = 256;
    const int blocks = 2048 * scale;
    const QList<float> zeros(qsizetype{blocks} * threads);
    return {"memory_traffic.cu",
            {.kernel = kernel,
             .grid = {blocks},
             .block = {threads},
             .parameters = {bufferOf("out", zeros), bufferOf("in", zeros)}},
            touchedBuffers * static_cast<double>(zeros.size() * sizeof(float))};
}

/// The work grows with the cube of the size.
Workload productOf(const char* kernel, int scale) {
    const int size = 16 * qRound(12 * std::cbrt(scale));
    const QList<float> zeros(qsizetype{size} * size);
    return {"matrix_product.cu",
            {.kernel = kernel,
             .grid = {size / 16, size / 16},
             .block = {16, 16},
             .parameters = {bufferOf("c", zeros), bufferOf("a", zeros), bufferOf("b", zeros), scalarOf(size)}},
            3.0 * static_cast<double>(zeros.size() * sizeof(float))};
}

/// Processor time, over all threads.
double secondsOfRun(Workload work, Checks checks) {
    work.launch.checks = checks;
    const ptx::Module& module = emulatorKernels(work.file);
    const std::clock_t start = std::clock();
    const emulator::Outcome outcome = runKernel(module, std::move(work.launch));
    if (!outcome.isComplete || !outcome.findings.isEmpty())
        qFatal("The run is not clean. %s", describe(outcome.findings).constData());
    return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

double peakBytesOfRun(const Workload& work, Checks checks) {
    const double before = resetPeakOfMemory();
    secondsOfRun(work, checks);
    return residentBytes("VmHWM") - before;
}

bool meetsTargets(const Workload& work, int scale) {
    QList<double> bounds;
    QList<double> all;
    for (int round = 0; round < 5; ++round) {
        bounds.append(secondsOfRun(work, Checks::Bounds));
        all.append(secondsOfRun(work, Checks::All));
    }
    const double time = median(all) / median(bounds);
    const double memory = peakBytesOfRun(work, Checks::All) / work.touchedBytes;
    std::printf("%-14s %2dx: bounds %6.1f ms, all checks %6.1f ms, %4.1fx; memory %4.1fx the %.1f MiB touched\n",
                qPrintable(work.launch.kernel), scale, median(bounds) * 1e3, median(all) * 1e3, time, memory,
                work.touchedBytes / (1 << 20));
    return time <= timeTarget && memory <= memoryTarget;
}

} // namespace
} // namespace warpdesk::test

int main(int argc, char** argv) {
    using namespace warpdesk::test;
    const QCoreApplication application(argc, argv);
    bool isMet = true;
    for (const int scale : {1, 10}) {
        for (const auto& [kernel, buffers] :
             {std::pair("stream", 2), {"stencil", 2}, {"histogram", 1}, {"reduction", 1}})
            isMet &= meetsTargets(trafficOf(kernel, scale, buffers), scale);
        for (const char* kernel : {"product", "tiled_product"})
            isMet &= meetsTargets(productOf(kernel, scale), scale);
    }
    std::printf("Targets: at most %.0fx the time, and %.0fx the bytes touched\n", timeTarget, memoryTarget);
    return isMet ? 0 : 1;
}
