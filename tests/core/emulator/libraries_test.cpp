#include "tests/core/emulator/emulated.h"

#include <cmath>
#include <numeric>

namespace warpdesk::test {

class LibrariesTest : public QObject {
    Q_OBJECT

    static constexpr int blocks = 6;
    static constexpr int count = blocks * 128;

    static int input(int index) { return index * 7919 % 1009; }
    static int sumOf(int first, int length, int (*term)(int) = input) {
        const QList<int> terms = tabulate(length, [&](int index) { return term(first + index); });
        return std::accumulate(terms.begin(), terms.end(), 0);
    }

    static void addRows(std::initializer_list<const char*> kernels, int (*valueAt)(int)) {
        for (const char* kernel : kernels)
            for (const bool isDebug : {false, true})
                QTest::addRow("%s%s", kernel, isDebug ? ", debug" : "")
                    << kernel << isDebug << tabulate(count, valueAt);
    }

private Q_SLOTS:
    void libraryKernelsGiveTheirResultAndNoFinding_data() {
        QTest::addColumn<QString>("kernel");
        QTest::addColumn<bool>("isDebug");
        QTest::addColumn<QList<int>>("expected");
        addRows({"radix_sort", "merge_sort"}, [](int i) {
            std::array<int, 100> keys{};
            std::ranges::generate(keys, [next = i & ~127]() mutable { return input(next++); });
            std::ranges::nth_element(keys, keys.begin() + std::min(i % 128, 99));
            return i % 128 < 100 ? keys[i % 128] : 0;
        });
        addRows({"raking_scan", "warp_scans"}, [](int i) { return sumOf(i & ~127, i % 128 + 1); });
        addRows({"raking_reduce", "warp_reductions"}, [](int i) { return i % 128 == 0 ? sumOf(i, 100) : 0; });
        addRows({"histogram"}, [](int i) {
            return static_cast<int>(
                tabulate(128, [&](int thread) { return input((i & ~127) + thread) % 128; }).count(i % 128));
        });
        addRows({"tiles_of_8"}, [](int i) { return sumOf(i & ~7, 8); });
        addRows({"tiles_of_64"}, [](int i) { return sumOf(i & ~63, 64); });
        addRows({"coalesced_scan"}, [](int i) {
            return input(i) % 2 * sumOf(i & ~31, i % 32 + 1, [](int lane) { return input(lane) % 2 * input(lane); });
        });
        addRows({"grid_reverse"}, [](int i) { return input(count - 1 - i); });
        addRows({"group_copy", "barrier_copy", "pipeline_copy"}, [](int i) { return input(i ^ 127); });
    }

    void libraryKernelsGiveTheirResultAndNoFinding() {
        QFETCH(QString, kernel);
        QFETCH(bool, isDebug);
        QFETCH(QList<int>, expected);
        BuildOptions options = isDebug ? debugBuild() : BuildOptions();
        options.architectures = {{80}};
        const emulator::Outcome outcome =
            runKernel(emulatorKernels("libraries.cu", options),
                      {.kernel = kernel,
                       .grid = {blocks},
                       .block = {128},
                       .parameters = {bufferOf("out", QList<int>(count)), bufferOf("in", tabulate(count, input))}});
        WD_VERIFY_CLEAN(outcome);
        QCOMPARE(elementsOf(outcome.buffers[0]), expected);
    }
};

WD_REGISTER_TEST(LibrariesTest)

} // namespace warpdesk::test

#include "libraries_test.moc"
