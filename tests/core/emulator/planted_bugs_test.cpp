#include "tests/core/emulator/emulated.h"

#include <QRegularExpression>

namespace warpdesk::test {

class PlantedBugsTest : public QObject {
    Q_OBJECT

    static emulator::Outcome runBug(const QString& kernel, const BuildOptions& options = {},
                                    Checks checks = Checks::All) {
        return runKernel(
            emulatorKernels("planted_bugs.cu", options),
            {.kernel = kernel,
             .grid = {2},
             .block = {64},
             .parameters = {bufferOf("out", QList<int>(128)), bufferOf("in", tabulate(128, std::identity()))},
             .checks = checks});
    }

private Q_SLOTS:
    void eachIsFoundOnItsLine_data() { addMarkedKernelRows("planted_bugs.cu"); }

    void eachIsFoundOnItsLine() {
        QFETCH(QString, kernel);
        QFETCH(QString, code);
        QFETCH(QSet<int>, lines);
        const ptx::SourceMap map(emulatorKernels("planted_bugs.cu"));
        const emulator::Outcome outcome = runBug(kernel);
        QVERIFY2(outcome.findings.size() == 1, describe(outcome.findings));
        const Finding& finding = outcome.findings.first();
        QCOMPARE(finding.code, code);
        QVERIFY(!finding.isWarning);
        WD_VERIFY_CONTAINS(finding.message, QRegularExpression(R"([Tt]hread \d+ of block [01]\b)"));
        QSet<int> found;
        for (const int ptxLine : {finding.ptxLine, finding.otherPtxLine})
            if (ptxLine != 0)
                found.insert(map.originOf(ptxLine).last().line);
        QVERIFY2(found == lines, qPrintable(QDebug::toString(found) + describe({finding})));

        const emulator::Outcome debugged = runBug(kernel, debugBuild());
        QVERIFY2(std::ranges::count(debugged.findings, code, &Finding::code) > 0, describe(debugged.findings));
    }

    void aFindingNamesThreadAndElement() {
        const emulator::Outcome outcome = runBug("global_write_past_end");
        QVERIFY(outcome.isComplete);
        QCOMPARE(outcome.findings.size(), 1);
        const Finding& finding = outcome.findings[0];
        QCOMPARE(std::tuple(finding.thread, finding.block, finding.memory.variable, finding.memory.index,
                            finding.memory.size),
                 std::tuple(63, qint64{1}, QString("out"), qint64{128}, qint64{128}));
        QCOMPARE(finding.message, "Thread 63 of block 1 writes `out[128]`, but `out` has size 128.");
        QCOMPARE(elementsOf(outcome.buffers[0]).last(), 126);
        WD_VERIFY_CONTAINS(runBug("global_read_before_start").findings.value(0).message, "reads `in[-1]`");
        WD_VERIFY_CONTAINS(runBug("shared_unwritten").findings.value(0).message,
                           "reads `values[63]`, which nothing has written");
    }

    void aSiteIsReportedOnceWithItsCount() {
        const emulator::Outcome outcome = runBug("constant_past_end");
        QCOMPARE(outcome.findings.size(), 1);
        QCOMPARE(outcome.findings[0].count, 64);
        WD_VERIFY_CONTAINS(outcome.findings[0].message, "Thread 32 of block 0");
    }

    void theCopiesOfAnUnrolledLineAreOneSite() {
        const emulator::Outcome outcome = runBug("unrolled_past_end");
        QCOMPARE(outcome.findings.value(0).count, 0 + 1 + 2 + 3);
    }

    void aFindingInAFunctionNamesTheKernelsCall() {
        const Finding finding = runBug("failed_assertion", debugBuild()).findings.value(0);
        const ptx::SourceMap map(emulatorKernels("planted_bugs.cu", debugBuild()));
        const QList<QByteArray> lines = readFile(sourcePath("tests/data/emulator/planted_bugs.cu"))->split('\n');
        WD_VERIFY_CONTAINS(lines.value(map.originOf(finding.otherPtxLine).value(0).line - 1), "finds assert");
    }

    void anAssertionEndsTheRun() {
        const emulator::Outcome outcome = runBug("failed_assertion");
        QVERIFY(!outcome.isComplete);
        WD_VERIFY_CONTAINS(outcome.findings.value(0).message, "< 100` fails");
    }

    void boundsAloneSkipsTheOtherChecks() {
        QCOMPARE(runBug("shared_past_end", {}, Checks::Bounds).findings.value(0).code, "out-of-bounds");
        for (const char* kernel : {"missing_barrier", "shared_unwritten"}) {
            const emulator::Outcome outcome = runBug(kernel, {}, Checks::Bounds);
            WD_VERIFY_CLEAN(outcome);
            QVERIFY(outcome.profile.isEmpty());
        }
    }
};

WD_REGISTER_TEST(PlantedBugsTest)

} // namespace warpdesk::test

#include "planted_bugs_test.moc"
