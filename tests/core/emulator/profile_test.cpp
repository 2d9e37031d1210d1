#include "tests/core/emulator/emulated.h"

namespace warpdesk::test {

class ProfileTest : public QObject {
    Q_OBJECT

    /// The sum of the metrics that Nsight Compute recorded for the kernel and whose names match.
    static qint64 recorded(const QString& kernel, const QString& pattern) {
        qint64 sum = 0;
        const QByteArray table = readFile(sourcePath("tests/data/emulator/transposes-h100-ncu-2025.3.tsv")).value();
        for (const QString& row : toString(table).split('\n'))
            if (row.section('\t', 0, 0) == kernel && row.section('\t', 1, 1).contains(QRegularExpression(pattern)))
                sum += row.section('\t', 2).toLongLong();
        return sum;
    }

private Q_SLOTS:
    void countsAgreeWithNsightCompute_data() {
        QTest::addColumn<QString>("kernel");
        for (const char* kernel : {"naive", "tiled", "padded", "strided_bytes", "strided_doubles", "strided_vectors"})
            QTest::newRow(kernel) << kernel;
    }

    void countsAgreeWithNsightCompute() {
        QFETCH(QString, kernel);
        const QList<float> matrix(qsizetype{256} * 256);
        const emulator::Outcome outcome = runKernel(emulatorKernels("transposes.cu"),
                                                    {.kernel = kernel,
                                                     .grid = {8, 8},
                                                     .block = {32, 8},
                                                     .parameters = {bufferOf("out", matrix), bufferOf("in", matrix)}});
        WD_VERIFY_CLEAN(outcome);
        const auto total = [&](qint64 Counters::* counter) {
            qint64 sum = 0;
            for (const PtxLineCounters& line : outcome.profile)
                sum += line.counters.*counter;
            return sum;
        };
        QVERIFY(total(&Counters::sectors) > 0);
        QCOMPARE(total(&Counters::globalRequests), recorded(kernel, "t_requests"));
        QCOMPARE(total(&Counters::sectors), recorded(kernel, "t_sectors"));
        QCOMPARE(total(&Counters::idealSectors), recorded(kernel, "sectors_global_ideal"));
        QCOMPARE(total(&Counters::sharedRequests), recorded(kernel, "inst_executed_op_shared"));
        QCOMPARE(total(&Counters::bankConflicts), recorded(kernel, "bank_conflicts"));
    }

    void eachLineCountsItsWarpsAndLanes() {
        const emulator::Outcome outcome = runBody("setp.ge.u32 %p1, %r0, 40; @%p1 bra END; mov.u32 %r1, 0;\n"
                                                  "L: add.u32 %r1, %r1, 1;\n"
                                                  "setp.lt.u32 %p2, %r1, 3; @%p2 bra L;\n"
                                                  "END: ld.global.u32 %r1, [%rd0];",
                                                  96);
        const auto countersOf = [&](int line) {
            const auto found = std::ranges::find(outcome.profile, firstBodyLine + line, &PtxLineCounters::ptxLine);
            return found == outcome.profile.end() ? Counters() : found->counters;
        };
        QCOMPARE(countersOf(1).instructions, 2 * 3);
        QCOMPARE(countersOf(1).activeLanes, 40 * 3);
        QCOMPARE(countersOf(3).instructions, 3);
        QCOMPARE(countersOf(3).activeLanes, 96);
        QCOMPARE(countersOf(3).sectors, 3);
        QCOMPARE(countersOf(3).idealSectors, 3);
    }
};

WD_REGISTER_TEST(ProfileTest)

} // namespace warpdesk::test

#include "profile_test.moc"
