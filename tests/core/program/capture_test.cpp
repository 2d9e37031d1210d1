// With WARPDESK_TEST_DEVICE=cuda:0, the program runs on a GPU of sm_90 and is captured through CUPTI.
#include "core/program/remote_program.h"
#include "core/run/replay.h"
#include "core/sweep/sweep.h"
#include "tests/core/program/program_bench.h"

namespace warpdesk::test {

class CaptureTest : public QObject {
    Q_OBJECT

    [[nodiscard]] ProgramRun captured(CaptureFilter filter, const QString& name = "gather.cu",
                                      const QStringList& arguments = {}) {
        ProgramRequest request = bench_.programRequest(ProgramBench::programPath(name), arguments);
        filter.folder = files_.path(QTest::currentTestFunction());
        request.capture = filter;
        return bench_.execute(request);
    }

    [[nodiscard]] static RunRequest replayOf(const QString& capture, const Bench& bench,
                                             const QStringList& macros = {}) {
        const BuildOptions options{.compile = {.macros = macros}};
        return {bench.onDevice(requestForFile(ProgramBench::programPath("gather.cu"), options).value()),
                launchOfCapture(capture, readCapture(capture).value()),
                {},
                false};
    }

    [[nodiscard]] static QList<double> sumsOf(const Run& run) {
        const auto sums = std::ranges::find(run.buffers, "sums", &RunBuffer::name);
        return sums != run.buffers.end() ? valuesOf(sums->array) : QList<double>();
    }

    const QList<double> sums_ = sequence(64, [](int column) { return column + 50; });
    const QString stored_ = sourcePath("tests/data/captures/format-1/gather.wdcapture");
    Files files_;
    ProgramBench bench_;
    Bench emulator_{"emulator"};

private Q_SLOTS:
    void init() {
        if (const QByteArray problem = bench_.problem(); !problem.isEmpty())
            QSKIP(problem);
    }

    void aLaunchReplaysWithItsPointersAndVariables() {
        const ProgramRun program = captured({});
        QVERIFY2(program.ok() && program.launches.size() == 2, describe(program.diagnostics));
        QCOMPARE(program.launches[1].site.line, 41);
        for (Bench* bench : std::initializer_list<Bench*>{&bench_, &emulator_}) {
            const Run run = bench->run(replayOf(program.launches[1].capture, *bench));
            WD_VERIFY_RAN(run);
            QCOMPARE(sumsOf(run), sums_);
        }
    }

    void theFilterChoosesLaunches() {
        const auto capturedOnes = [&](const CaptureFilter& filter) {
            QString marks;
            for (const ProgramLaunch& launch : captured(filter).launches)
                marks += launch.capture.isEmpty() ? '-' : 'x';
            return marks;
        };
        QCOMPARE(capturedOnes({.skip = 1}), "-x");
        QCOMPARE(capturedOnes({.kernel = "gather<64>", .count = 1}), "x-");
        QCOMPARE(capturedOnes({.kernel = "scatter"}), "--");
        QCOMPARE(capturedOnes({.mostAlike = 1}), "x-");
    }

    void whatCannotBeCapturedIsSaid() {
        WD_VERIFY_CONTAINS(captured({.totalBytes = 100}).launches.value(0).whyNotCaptured, "more memory");
        WD_VERIFY_CONTAINS(captured({.kernel = "sample"}, "calls.cu", {"textures"}).launches.value(1).whyNotCaptured,
                           "texture");
    }

    void aTensorMapIsRebuilt() {
        const ProgramRun program = captured({}, "tensor_copy.cu");
        QVERIFY2(program.output == "127", describe(program.diagnostics));
        const QString path = program.launches.first().capture;
        Capture capture = readCapture(path).value();
        QCOMPARE(capture.tensorMaps.size(), 1);
        capture.parameters.first().fill(0);
        QVERIFY(writeCapture(path, capture));
        const BuildRequest code = bench_.onDevice(requestForRecordedCode(path, capture, {}).value());
        const Run run = bench_.run({.build = code, .launch = launchOfCapture(path, capture), .usesRecordedCode = true});
        WD_VERIFY_RAN(run);
        const Run emulated = emulator_.run(
            {emulator_.onDevice(
                 requestForFile(ProgramBench::programPath("tensor_copy.cu"), {.architectures = {{90}}}).value()),
             launchOfCapture(path, capture),
             {},
             false});
        WD_VERIFY_RAN(emulated);
    }

    void aRemotesCapturesComeHere() {
        if (bench_.deviceId().kind != DeviceKind::Cuda)
            QSKIP("It takes a GPU.");
        const QString program = files_.path("static");
        QCOMPARE(run({realToolkit().nvcc, {ProgramBench::programPath("gather.cu"), "-o", program}}, {})->exitCode, 0);
        Environment remote = bench_.environment;
        remote.remote = Remote{.name = "here", .command = "env", .worker = defaultWorkerProgram()};
        const ProgramRun ran =
            captureOnRemote({.executable = program, .capture = {files_.path("fetched")}}, {remote, bench_.pipeline});
        QVERIFY2(ran.ok() && ran.output == "last sum 113\n", describe(ran.diagnostics));
        QCOMPARE(sumsOf(emulator_.run(replayOf(ran.launches.last().capture, emulator_))), sums_);
    }

    void anEditThatChangesTheResultsFails() {
        const Run run = bench_.run(replayOf(stored_, bench_, {"BIAS=1"}));
        WD_VERIFY_FAILED(run, ErrorKind::Rejected, "sums (argument 1) does not match the program's result");
    }

    void anotherKernelsParametersAreRefused() {
        RunRequest request = replayOf(stored_, bench_);
        request.build.text = "__global__ void gather(int n) {}";
        request.launch.kernel.clear();
        const Run run = bench_.run(request);
        WD_VERIFY_FAILED(run, ErrorKind::BadInput, "does not fit this kernel's parameters");
    }

    void aSweepHoldsEachVariantToTheProgramsResults() {
        const Sweep sweep = runSweep({replayOf(stored_, bench_, {"BIAS=1"}), {.axes = {{"BIAS", {"0", "1"}}}}},
                                     {{bench_.environment, bench_.pipeline}});
        QCOMPARE(sweep.trials[0].status, Trial::Status::Ran);
        QCOMPARE(sweep.trials[1].status, Trial::Status::WrongOutput);
    }

    void aCaptureOfFormatOneRunsItsOwnCode() {
        const Capture capture = readCapture(stored_).value();
        const BuildRequest code = bench_.onDevice(requestForRecordedCode(stored_, capture, {}).value());
        const Run run =
            bench_.run({.build = code, .launch = launchOfCapture(stored_, capture), .usesRecordedCode = true});
        WD_VERIFY_RAN(run);
        QCOMPARE(valuesOf(std::ranges::find(run.buffers, true, &RunBuffer::isChanged)->array), sums_);
    }

    void aDamagedOrNewerFileIsNamedAsSuch() {
        const QByteArray whole = readFile(stored_).value();
        const auto problemOf = [&](const QByteArray& bytes) {
            const Result<Capture> capture = readCapture(files_.write("bad.wdcapture", bytes));
            return capture ? QString() : capture.error().message;
        };
        WD_VERIFY_CONTAINS(problemOf(whole.chopped(1)), "damaged or cut short");
        WD_VERIFY_CONTAINS(problemOf(QByteArray(whole).replace("capture 1\n", "capture 2\n")), "format 2");
        WD_VERIFY_CONTAINS(problemOf({}), "is not a capture");
        Capture overlapping = readCapture(stored_).value();
        overlapping.allocations[1].address = overlapping.allocations[0].address + 1;
        QVERIFY(writeCapture(files_.path("bad.wdcapture"), overlapping));
        QVERIFY(!readCapture(files_.path("bad.wdcapture")));
    }
};

WD_REGISTER_TEST(CaptureTest)

} // namespace warpdesk::test

#include "capture_test.moc"
