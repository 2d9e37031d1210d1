#include "tests/core/emulator/emulated.h"

namespace warpdesk::test {

class LanguageTest : public QObject {
    Q_OBJECT

    static constexpr int blocks = 5;
    static constexpr int count = blocks * 128;

    static emulator::Outcome runSample(const QString& kernel, const QString& build) {
        const BuildOptions options = build == "x86" ? x86Build() : build == "debug" ? debugBuild() : BuildOptions();
        return runKernel(
            emulatorKernels("language.cu", options),
            {.kernel = kernel,
             .grid = {blocks},
             .block = {128},
             .dynamicSharedBytes = 512,
             .parameters = {bufferOf("out", QList<int>(count)), bufferOf("in", tabulate(count, std::identity()))}});
    }

    static void addRows(const char* kernel, int (*valueAt)(int)) {
        for (const char* build : {"optimised", "debug", "x86"})
            QTest::addRow("%s, %s", kernel, build) << kernel << build << tabulate(count, valueAt);
    }

private Q_SLOTS:
    void correctKernelsGiveTheirResultAndNoFinding_data() {
        QTest::addColumn<QString>("kernel");
        QTest::addColumn<QString>("build");
        QTest::addColumn<QList<int>>("expected");
        addRows("recursion", [](int i) { return std::array{0, 1, 1, 2, 3, 5, 8, 13, 21, 34, 55}[i % 11]; });
        addRows("function_pointers", [](int i) { return std::array{2 * i, i * i, -i}[i % 3]; });
        addRows("virtual_functions", [](int i) { return i % 2 * i * i; });
        addRows("structs_by_value", [](int i) { return 2 * i + 8; });
        addRows("generic_addresses", [](int i) { return std::array{-i, 1127 - i % 128, i, 42, 7}[i % 5]; });
        addRows("dynamic_shared", [](int i) { return i ^ 127; });
        addRows("reconvergence", [](int) { return -1; });
        addRows("early_return", [](int i) { return i % 128 < 100 ? i + 99 - 2 * (i % 128) : 0; });
        addRows("returning_reduction", [](int i) { return i % 128 == 0 ? 128 * i + 127 * 64 : 0; });
        addRows("discarded_garbage", [](int i) { return i % 128 < 64 ? 2 * i : -1; });
        addRows("shared_lock", [](int) { return 128; });
        addRows("global_lock", [](int i) { return i == 1 ? count : 0; });
        addRows("volatile_flags", [](int i) { return 128 - i % 128; });
        addRows("chained_blocks", [](int i) { return i % 128 == 0 ? i / 128 + 1 : 0; });
        addRows("compare_and_swap_loop", [](int i) { return i | 127; });
        addRows("split_warp", [](int i) { return i % 2 == 0 ? i : -3 * i; });
        addRows("counting_barriers", [](int) { return 132; });
        addRows("named_barriers", [](int i) { return i % 128 < 64 ? 0 : 3 * (i - 64) + 3; });
    }

    void correctKernelsGiveTheirResultAndNoFinding() {
        QFETCH(QString, kernel);
        QFETCH(QString, build);
        QFETCH(QList<int>, expected);
        const emulator::Outcome outcome = runSample(kernel, build);
        WD_VERIFY_CLEAN(outcome);
        QCOMPARE(elementsOf(outcome.buffers[0]), expected);
    }

    void theX86BuildHas32BitAddresses() {
        QCOMPARE(emulatorKernels("language.cu", x86Build()).header.platform(), Platform::X86);
    }

    void outputComesInTheOrderOfTheBlocks() {
        QByteArray expected;
        for (int block = 0; block < blocks; ++block)
            expected +=
                fill("-%1| 1.50|ab  |z|10000000000|00%2|  7|%|1.000000e-03|xy\n", block * 128 + 33, block).toUtf8();
        for (const char* build : {"optimised", "debug", "x86"}) {
            const emulator::Outcome outcome = runSample("printing", build);
            WD_VERIFY_CLEAN(outcome);
            QCOMPARE(outcome.output, expected);
        }
    }
};

WD_REGISTER_TEST(LanguageTest)

} // namespace warpdesk::test

#include "language_test.moc"
