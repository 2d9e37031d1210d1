#include "core/counters/ncu.h"
#include "core/counters/ncu_pages.h"
#include "tests/core/advice/advice_cases.h"
#include "tests/core/device/driver_double.h"
#include "tests/support/recorded_ncu.h"

namespace warpdesk::test {

/// The reader of Nsight Compute's pages, on recorded ones, and a profiled run on the driver's double.
class CountersTest : public QObject {
    Q_OBJECT

    static QByteArray page(const QString& name) {
        return readFile(sourcePath(fill("tests/data/counters/%1.csv", name))).value();
    }

    static HardwareCounters recorded(const QString& name) {
        const RecordedNcu ncu;
        return readNcuReport(ncu.report(name.toUtf8()), {}, {}).value().launches.first();
    }

    /// From the page of details, which is the one that ncu shows its own users.
    static double shown(const QString& name, const QString& label) {
        const QRegularExpression row(fill(R"(\x22%1\x22,[^,]*,\x22([\d,.]+))", QRegularExpression::escape(label)));
        return row.match(toString(page(name + ".details"))).captured(1).remove(',').toDouble();
    }

    static Run countedOnDouble(DriverDouble& driver, const AdviceCase& example) {
        RunRequest request = example.request(Bench(), false);
        request.build.options.device = DeviceId{DeviceKind::Cuda};
        request.isTimed = false;
        request.wantsCounters = true;
        return runKernel(request, {driver.environment, driver.pipeline});
    }

private Q_SLOTS:
    void figuresAreThoseOfNcusOwnPage() {
        for (const QString name : {"uncoalesced", "conflicts", "hgemm"}) {
            const HardwareCounters counters = recorded(name);
            QVERIFY(counters.kernel.contains(name));
            QCOMPARE(counters.figure("seconds")->value, shown(name, "Duration") / 1e9);
            QCOMPARE(counters.figure("compute")->value, shown(name, "Compute (SM) Throughput") / 100);
            QCOMPARE(counters.figure("dram")->value, shown(name, "DRAM Throughput") / 100);
            QCOMPARE(counters.figure("l2Hits")->value, shown(name, "L2 Hit Rate") / 100);
            QCOMPARE(counters.figure("achievedOccupancy")->value, shown(name, "Achieved Occupancy") / 100);
            QCOMPARE(static_cast<double>(counters.lines().first().counters.instructions),
                     shown(name, "Executed Instructions"));
        }
    }

    void countsAreWhatTheKernelsMustCost() {
        constexpr qint64 requests = 2048 * 2048 / 32;
        const Counters strided = recorded("uncoalesced").lines().first().counters;
        QCOMPARE(strided.globalRequests, 2 * requests);
        QCOMPARE(strided.sectors, 2 * requests * 32);
        QCOMPARE(strided.idealSectors, 2 * requests * 4);
        QCOMPARE(recorded("conflicts").lines().first().counters.bankConflicts, requests * 31);
    }

    void theRooflineHasTheKernelsWork() {
        const HardwareCounters counters = recorded("hgemm");
        const RooflinePoint point = counters.roofline.value().points.first();
        QCOMPARE(point.title, "Tensor FP16");
        const double operations = point.operationsPerSecond * counters.figure("seconds")->value;
        QVERIFY2(std::abs(operations / (2.0 * 1024 * 1024 * 1024) - 1) < 0.02, qPrintable(QString::number(operations)));
        QVERIFY(!recorded("conflicts").roofline);
    }

    void eachFunctionComesOnceWithItsLines() {
        const HardwareCounters counters = recorded("linked");
        const QList<CountedLine> lines = counters.lines();
        QCOMPARE(lines.size(), 2);
        QCOMPARE(lines[0].source, SourceLine("/home/user/m.cu", 2));
        QCOMPARE(lines[0].counters.instructions, 2);
        QCOMPARE(lines[1].counters.instructions, 11);
        QCOMPARE(counters.instructions[lines[1].instructions[1]].address, 16);
        QVERIFY(counters.sourceTexts.value({"/home/user/m.cu", 3}).endsWith("/* \"quoted\", \\ é */ }"));
    }

    void pagesThatAreCutShortLoseOnlyTheirEnds() {
        WD_VERIFY_CONTAINS(parseRawPage("==WARNING== No kernels were profiled.\n").error().message, "no launch");
        HardwareCounters counters;
        addSourcePages(page("conflicts.sass").left(5000), {}, counters);
        QVERIFY(!counters.instructions.isEmpty() &&
                counters.instructions.size() < recorded("conflicts").instructions.size());
    }

    void aRunsCountersStandOnTheUsersLines() {
        if (realTools().toolchain.nvdisasm.isEmpty())
            QSKIP("There is no nvdisasm.");
        const RecordedNcu ncu;
        ncu.measure("conflicts");
        DriverDouble driver;
        const AdviceCase example = adviceCases(32)[1];
        const Run run = countedOnDouble(driver, example);
        WD_VERIFY_RAN(run);
        QVERIFY2(run.counters() != nullptr, qPrintable(run.log.last().output));
        const QList<LineProfile> profile = profileOf(*run.counters());
        QCOMPARE(
            std::ranges::max(profile, {}, [](const LineProfile& line) { return line.counters.bankConflicts; }).source,
            SourceLine(AdviceCase::path(), example.line()));
        Bench bench;
        const Advice advice = adviceOn(run, bench).value(0);
        QCOMPARE(advice.code, "bank-conflicts");
        QVERIFY(advice.isMeasured);

        Run unplaced = run;
        unplaced.countedLaunch = CountedLaunch{recorded("conflicts")};
        WD_VERIFY_CONTAINS(adviceAfter(unplaced, nullptr).value(0).evidence, "without line information");
    }

    void theEmulatorsEstimateOfExecutionsIsNearTheMeasuredOne() {
        if (realTools().toolchain.nvdisasm.isEmpty())
            QSKIP("There is no nvdisasm.");
        // One block of each recorded launch.
        constexpr qint64 recordedBlocks = 4096;
        Bench bench("emulator");
        const RunRequest product{
            bench.onDevice(
                requestForFile(sourcePath("resources/examples/tensor_cores.cu"), {.architectures = {{90}}}).value()),
            {.grid = Dim3{},
             .block = Dim3{32},
             .arguments = {"1024", "f16[1024,1024]", "f16[1024,1024]", "f32[1024,1024]"}}};
        for (const auto& [name, request] :
             {std::pair("conflicts", adviceCases(32)[1].request(bench, false)), std::pair("hgemm", product)}) {
            const Run run = bench.run(request);
            WD_VERIFY_RAN(run);
            Log log;
            const SassFunction sass = sassOfRun(run, {bench.environment, bench.pipeline}, log).functions.first();
            const QList<qint64> estimate = executionsOf(sass, *run.build, run).byLine;
            const double ratio =
                static_cast<double>(std::accumulate(estimate.begin(), estimate.end(), qint64{0}) * recordedBlocks) /
                recorded(name).figure("instructions")->value;
            qInfo() << name << ratio;
            QVERIFY(ratio > 0.85 && ratio < 1.15);
        }
    }

    void aRefusalSaysHowToMendItAndKeepsTheRun() {
        const RecordedNcu ncu;
        DriverDouble driver;
        ncu.refuse("ERR_NVGPUCTRPERM - The user does not have permission to access NVIDIA GPU Performance Counters");
        const Run denied = countedOnDouble(driver, adviceCases(32).first());
        WD_VERIFY_RAN(denied);
        WD_VERIFY_CONTAINS(denied.countedLaunch->error().remedy, "NVreg_RestrictProfilingToAdminUsers=0");
        ncu.refuse("Profiling is not supported on device 0.");
        WD_VERIFY_CONTAINS(countedOnDouble(driver, adviceCases(32).first()).countedLaunch->error().message,
                           "not supported on device 0");

        const ScopedVariable nowhere("WARPDESK_NCU", "/no/such/ncu");
        QCOMPARE(readNcuReport(ncu.report("hgemm"), {}, {}).error().kind, ErrorKind::Missing);
    }
};

WD_REGISTER_TEST(CountersTest)

} // namespace warpdesk::test

#include "counters_test.moc"
