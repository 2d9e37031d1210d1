// A naive matrix product on the emulator, on Oclgrind and as a plain loop; then the emulator on larger work and grids.
#include "tests/benchmarks/timing.h"
#include "tests/core/emulator/emulated.h"

#include <QCoreApplication>
#include <QStandardPaths>

#include <cstdio>

namespace warpdesk::test {
namespace {

constexpr int comparedSize = 128;
constexpr double boundsTarget = 30;
constexpr double allChecksTarget = 15;
/// The time per product of two elements may grow by this much over 64 times the work, as the caches fill.
constexpr double growthTarget = 1.5;
constexpr double memoryTargetBytes = 1 << 20;

// One matrix holds ones and the other twos, so that each element of the product is twice the size.
QList<float> filledMatrix(int size, float value) {
    return QList<float>(qsizetype{size} * size, value);
}

double emulatorSeconds(int size, Checks checks) {
    const ptx::Module& module = emulatorKernels("matrix_product.cu");
    emulator::Launch launch{.kernel = "product",
                            .grid = {size / 16, size / 16},
                            .block = {16, 16},
                            .parameters = {bufferOf("c", filledMatrix(size, 0)), bufferOf("a", filledMatrix(size, 1)),
                                           bufferOf("b", filledMatrix(size, 2)), scalarOf(size)},
                            .checks = checks};
    emulator::Outcome outcome;
    const double seconds = secondsTakenBy([&] { outcome = runKernel(module, std::move(launch)); });
    if (!outcome.findings.isEmpty() ||
        elementsOf<float>(outcome.buffers[0]) != filledMatrix(size, static_cast<float>(2 * size)))
        qFatal("The emulator's product is wrong. %s", describe(outcome.findings).constData());
    return seconds;
}

/// Without the time of a launch of one work-item, which is that of starting, compiling and printing.
double oclgrindSeconds(const QStringList& options) {
    const auto secondsFor = [&](int items, int group) {
        const Files files;
        const QString launch =
            fill("%1\nproduct\n%2 %2 1\n%3 %3 1\n<size=%4 float fill=0 dump>\n<size=%4 float fill=1>\n"
                 "<size=%4 float fill=2>\n<size=4 int> %5\n",
                 sourcePath("tests/data/emulator/matrix_product.cl"), items, group, 4 * comparedSize * comparedSize,
                 comparedSize);
        const auto result = run({QStandardPaths::findExecutable("oclgrind-kernel"),
                                 options + QStringList{files.write("product.sim", launch.toUtf8())}},
                                {});
        if (!result || result->output.count(fill("] = %1\n", 2 * comparedSize).toUtf8()) != qsizetype{items} * items)
            qFatal("Oclgrind failed; packaging/setup --tests installs it. %s",
                   qPrintable(result ? toString(result->errors) : result.error().text()));
        return result->seconds;
    };
    return secondsFor(comparedSize, 16) - secondsFor(1, 1);
}

double plainLoopSeconds(int size) {
    const QList<float> a = filledMatrix(size, 1);
    const QList<float> b = filledMatrix(size, 2);
    std::vector<float> c(a.size());
    const double seconds = secondsTakenBy([&] {
        for (int row = 0; row < size; ++row) {
            for (int column = 0; column < size; ++column) {
                float sum = 0;
                for (int k = 0; k < size; ++k)
                    sum += a[row * size + k] * b[k * size + column];
                c[row * size + column] = sum;
            }
        }
    });
    if (std::ranges::count(c, static_cast<float>(2 * size)) != a.size())
        qFatal("The plain loop's product is wrong.");
    return seconds;
}

template <typename Measure>
double medianOf(int rounds, const Measure& measure) {
    return median(tabulate(rounds, [&](int) { return measure(); }));
}

bool memoryIsFlat() {
    const auto peakAfter = [](int blocks) {
        const emulator::Outcome outcome = runKernel(
            emulatorKernels("matrix_product.cu"),
            {.kernel = "mirror", .grid = {blocks}, .block = {128}, .parameters = {bufferOf("sums", QList<float>(1))}});
        if (!outcome.isComplete)
            qFatal("%s", describe(outcome.findings).constData());
        std::printf("%7d blocks: the process has held at most %.2f MiB\n", blocks, residentBytes("VmHWM") / (1 << 20));
        return residentBytes("VmHWM");
    };
    const double small = peakAfter(1000);
    return peakAfter(1'000'000) - small < memoryTargetBytes;
}

bool beatsOclgrind(Checks checks) {
    const bool isAll = checks == Checks::All;
    const double theirs =
        medianOf(3, [&] { return oclgrindSeconds(isAll ? QStringList{"--data-races"} : QStringList()); });
    const double ours = medianOf(15, [&] { return emulatorSeconds(comparedSize, checks); });
    const double plain = medianOf(15, [] { return plainLoopSeconds(comparedSize); });
    std::printf("%-6s emulator %.1f ms, Oclgrind %.0f ms: %.0fx faster. Plain loop on one core %.2f ms: %.1fx slower\n",
                isAll ? "all" : "bounds", ours * 1e3, theirs * 1e3, theirs / ours, plain * 1e3, ours / plain);
    return theirs / ours >= (isAll ? allChecksTarget : boundsTarget);
}

bool timeIsLinear() {
    QList<double> nanoseconds;
    for (const int size : {128, 256, 512}) {
        nanoseconds.append(medianOf(5, [&] { return emulatorSeconds(size, Checks::All); }) * 1e9 / size / size / size);
        std::printf("%dx%d with all checks: %.2f ns for each product of two elements\n", size, size,
                    nanoseconds.last());
    }
    return nanoseconds.last() <= growthTarget * nanoseconds.first();
}

} // namespace
} // namespace warpdesk::test

int main(int argc, char** argv) {
    using namespace warpdesk;
    const QCoreApplication application(argc, argv);
    // Memory comes first, before larger buffers raise the peak.
    const std::array met{test::memoryIsFlat(), test::beatsOclgrind(Checks::Bounds), test::beatsOclgrind(Checks::All),
                         test::timeIsLinear()};
    std::printf("Targets: under 1 MiB more memory, %.0fx with bounds, %.0fx with all checks, at most %.1fx the time "
                "per product\n",
                test::boundsTarget, test::allChecksTarget, test::growthTarget);
    return std::ranges::count(met, false) == 0 ? 0 : 1;
}
