#include "core/launch/signature/tensor_map_text.h"
#include "tests/core/emulator/emulated.h"

namespace warpdesk::test {

class PipelineBugsTest : public QObject {
    Q_OBJECT

    static const ptx::Module& kernelsOf(const QString& family, const QStringList& macros = {}) {
        BuildOptions options = architectureBuild(family == "hopper" ? "sm_90a" : "sm_100a");
        options.compile.macros = macros;
        return emulatorKernels(family + "_bugs.cu", options);
    }

    static emulator::Outcome runPipeline(const ptx::Module& module, const QString& kernel) {
        const QList<int> numbers = tabulate(4096, std::identity());
        emulator::Launch::Parameter tensor = bufferOf("tensor", numbers);
        tensor.pointer = PointerPlace{2};
        const TensorMap map = tensorMapOf({{}, {{"box", "[8,32]"}}}, ElementType::I32, {32, 128}).value();
        return runKernel(module, {.kernel = kernel,
                                  .grid = {2},
                                  .block = {256},
                                  .parameters = {bufferOf("out", QList<int>(4096)),
                                                 bufferOf("in", numbers),
                                                 {"map", QByteArray(TensorMap::bytes, 0)},
                                                 tensor},
                                  .cluster = Dim3{2},
                                  .tensorMaps = {{.parameter = 2, .map = map}}});
    }

    static void verifyFound(const QString& family) {
        QFETCH(QString, kernel);
        QFETCH(QString, code);
        QFETCH(QSet<int>, lines);
        const emulator::Outcome mended = runPipeline(kernelsOf(family, {"MENDED"}), kernel);
        WD_VERIFY_CLEAN(mended);

        const ptx::SourceMap map(kernelsOf(family));
        const QList<Finding> findings = runPipeline(kernelsOf(family), kernel).findings;
        const auto isPlanted = [&](const Finding& finding) {
            QSet<int> found{map.originOf(finding.ptxLine).last().line};
            if (lines.size() > 1 && finding.otherPtxLine != 0)
                found.insert(map.originOf(finding.otherPtxLine).last().line);
            return finding.code == code && found == lines;
        };
        QVERIFY2(std::ranges::any_of(findings, isPlanted), describe(findings));
    }

    static Finding hangOf(const QString& kernel) {
        QList<Finding> findings = runPipeline(kernelsOf("hopper"), kernel).findings;
        findings.removeIf([](const Finding& finding) { return finding.code != "deadlock"; });
        return findings.value(0);
    }

private Q_SLOTS:
    void hoppersAreFoundOnTheirLines_data() { addMarkedKernelRows("hopper_bugs.cu"); }
    void hoppersAreFoundOnTheirLines() { verifyFound("hopper"); }
    void blackwellsAreFoundOnTheirLines_data() { addMarkedKernelRows("blackwell_bugs.cu"); }
    void blackwellsAreFoundOnTheirLines() { verifyFound("blackwell"); }

    void theProfileCountsCopiesAndProducts() {
        const auto totalsOf = [](const QString& family, const QString& kernel) {
            Counters totals;
            for (const PtxLineCounters& line : runPipeline(kernelsOf(family, {"MENDED"}), kernel).profile)
                totals += line.counters;
            return QList{totals.bulkBytes, totals.multiplyAdds};
        };
        QCOMPARE(totalsOf("hopper", "refilled_while_multiplied"), QList<qint64>({4LL * 4096, 4LL * 64 * 8 * 32}));
        QCOMPARE(totalsOf("blackwell", "read_before_product"), QList<qint64>({2LL * 4096, 2LL * 128 * 16 * 32}));
    }

    void aHangNamesWhatIsMissing() {
        WD_VERIFY_CONTAINS(hangOf("too_many_bytes_expected").message,
                           "has its 1 arrival, but lacks 1024 of its 2048 bytes");
        WD_VERIFY_CONTAINS(hangOf("too_many_bytes_expected").message, "Its last bytes came from thread 0");
        WD_VERIFY_CONTAINS(hangOf("too_many_arrivals_expected").message,
                           "at byte 4096 of `shared`, which lacks 128 of its 256 arrivals");
        WD_VERIFY_CONTAINS(hangOf("producer_waits_for_first_phase").message, "(producer) waits here for phase 0");
        WD_VERIFY_CONTAINS(hangOf("producer_waits_for_first_phase").hint, "parity 1");
        WD_VERIFY_CONTAINS(hangOf("stale_parity").hint, "Check the wait's parity");
        WD_VERIFY_CONTAINS(hangOf("three_warps_multiply").message, "3 of the warpgroup's 4 warps");
        WD_VERIFY_CONTAINS(hangOf("too_few_registers_given_up").message,
                           "104 more registers for each thread, and the block's pool has 40");
    }
};

WD_REGISTER_TEST(PipelineBugsTest)

} // namespace warpdesk::test

#include "pipeline_bugs_test.moc"
