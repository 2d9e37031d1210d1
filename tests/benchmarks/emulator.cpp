// Matrix products on the emulator, against a plain loop and Oclgrind; then the emulator on larger work and grids.
// With the argument "products", only the comparison with the plain loop.
#include "tests/benchmarks/cost.h"
#include "tests/core/emulator/emulated.h"

#include <QCoreApplication>
#include <QFloat16>
#include <QStandardPaths>

#include <cstdio>

namespace warpdesk::test {
namespace {

constexpr int comparedSize = 128;
/// Of the naive product with bounds checks, over the plain loop.
constexpr double slowdownTarget = 8;
constexpr double boundsTarget = 30;
constexpr double allChecksTarget = 15;
/// The time per product of two elements may grow by this much over 64 times the work, as the caches fill.
constexpr double growthTarget = 1.5;
constexpr double memoryTargetBytes = 1 << 20;

// One matrix holds ones and the other twos, so that each element of the product is twice the size.
QList<float> filledMatrix(int size, float value) {
    return QList<float>(qsizetype{size} * size, value);
}

struct Product {
    const char* kernel = "product";
    Dim3 block{16, 16};
    bool takesHalves = false;
};

Cost emulatorCost(int size, Checks checks, const Product& product = {}) {
    const ptx::Module& module = emulatorKernels("matrix_product.cu");
    const auto factor = [&](const char* name, float value) {
        return product.takesHalves ? bufferOf(name, QList<qfloat16>(qsizetype{size} * size, qfloat16(value)))
                                   : bufferOf(name, filledMatrix(size, value));
    };
    emulator::Launch launch{
        .kernel = product.kernel,
        .grid = {size / 16, size / 16},
        .block = product.block,
        .parameters = {bufferOf("c", filledMatrix(size, 0)), factor("a", 1), factor("b", 2), scalarOf(size)},
        .checks = checks};
    emulator::Outcome outcome;
    const Cost cost = costOf([&] { outcome = runKernel(module, std::move(launch)); });
    if (!outcome.findings.isEmpty() ||
        elementsOf<float>(outcome.buffers[0]) != filledMatrix(size, static_cast<float>(2 * size)))
        qFatal("The emulator's product is wrong. %s", describe(outcome.findings).constData());
    return cost;
}

/// Without the time of a launch of one work-item, which is that of starting, compiling and printing.
Cost oclgrindCost(const QStringList& options) {
    const auto runOn = [&](int items, int group) {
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
    };
    const Cost start = costOf([&] { runOn(1, 1); });
    const Cost whole = costOf([&] { runOn(comparedSize, 16); });
    return {whole.wall - start.wall, whole.processor - start.processor};
}

Cost plainLoopCost(int size) {
    const QList<float> a = filledMatrix(size, 1);
    const QList<float> b = filledMatrix(size, 2);
    std::vector<float> c(a.size());
    const Cost cost = costOf([&] {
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
    return cost;
}

template <typename Measure>
Cost medianOf(int rounds, const Measure& measure) {
    const QList<Cost> costs = tabulate(rounds, [&](int) { return measure(); });
    return {median(tabulate(rounds, [&](int round) { return costs[round].wall; })),
            median(tabulate(rounds, [&](int round) { return costs[round].processor; }))};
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

/// Each round times both, so that a change in the machine's load meets both alike.
double slowdownOf(const Product& product, Checks checks) {
    constexpr int rounds = 51;
    QList<double> ours;
    QList<double> plain;
    for (int round = 0; round < rounds; ++round) {
        ours.append(emulatorCost(comparedSize, checks, product).processor);
        plain.append(plainLoopCost(comparedSize).processor);
    }
    const double slowdown = median(ours) / median(plain);
    std::printf("%-14s %-6s %5.1f ms of processor time, %4.1fx the plain loop's %.2f ms\n", product.kernel,
                checks == Checks::All ? "all" : "bounds", median(ours) * 1e3, slowdown, median(plain) * 1e3);
    return slowdown;
}

bool keepsUpWithPlainLoop() {
    QList<double> withBounds;
    for (const Product& product : {Product(), Product{"tiled_product"}, Product{"tensor_product", {32}, true}}) {
        withBounds.append(slowdownOf(product, Checks::Bounds));
        slowdownOf(product, Checks::All);
    }
    return withBounds.first() <= slowdownTarget;
}

bool beatsOclgrind(Checks checks) {
    const bool isAll = checks == Checks::All;
    const Cost theirs = oclgrindCost(isAll ? QStringList{"--data-races"} : QStringList());
    const Cost ours = medianOf(15, [&] { return emulatorCost(comparedSize, checks); });
    bool isMet = true;
    for (const auto time : {&Cost::wall, &Cost::processor}) {
        std::printf("%-6s %-9s emulator %.1f ms; Oclgrind %.0f ms, %.0fx that\n", isAll ? "all" : "bounds",
                    time == &Cost::wall ? "wall" : "processor", ours.*time * 1e3, theirs.*time * 1e3,
                    theirs.*time / ours.*time);
        isMet &= theirs.*time / ours.*time >= (isAll ? allChecksTarget : boundsTarget);
    }
    return isMet;
}

bool timeIsLinear() {
    QList<double> nanoseconds;
    for (const int size : {128, 256, 512}) {
        nanoseconds.append(medianOf(3, [&] { return emulatorCost(size, Checks::All); }).processor * 1e9 / size / size /
                           size);
        std::printf("%dx%d with all checks: %.2f ns of processor time for each product of two elements\n", size, size,
                    nanoseconds.last());
    }
    return nanoseconds.last() <= growthTarget * nanoseconds.first();
}

} // namespace
} // namespace warpdesk::test

int main(int argc, char** argv) {
    using namespace warpdesk;
    const QCoreApplication application(argc, argv);
    if (QCoreApplication::arguments().contains("products"))
        return test::keepsUpWithPlainLoop() ? 0 : 1;
    // Memory comes first, before larger buffers raise the peak.
    const std::array met{test::memoryIsFlat(), test::keepsUpWithPlainLoop(), test::beatsOclgrind(Checks::Bounds),
                         test::beatsOclgrind(Checks::All), test::timeIsLinear()};
    std::printf("Targets: under 1 MiB more memory; the naive product with bounds at most %.0fx the plain loop; "
                "Oclgrind at least %.0fx with bounds and %.0fx with all checks; at most %.1fx the time per product\n",
                test::slowdownTarget, test::boundsTarget, test::allChecksTarget, test::growthTarget);
    return std::ranges::count(met, false) == 0 ? 0 : 1;
}
