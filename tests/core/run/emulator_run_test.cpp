#include "tests/support/runs.h"

using namespace warpdesk;
using namespace warpdesk::test;

class EmulatorRunTest : public QObject {
    Q_OBJECT

    const LaunchSpec swap_{.size = Dim3{64}, .block = Dim3{64}, .arguments = {"i32[64]=zeros"}};
    Bench bench_{"emulator"};

private Q_SLOTS:
    void isTheDefaultOnlyWithoutAGpu() {
        Environment environment;
        QCOMPARE(findDevice({}, Language::Ptx, environment)->id(), "emulator");
        QCOMPARE(findDevice({}, Language::OpenCl, environment).error().kind, ErrorKind::Missing);
        QCOMPARE(findDevice(DeviceId{DeviceKind::Cuda}, Language::Cuda, environment).error().kind, ErrorKind::Missing);
        QCOMPARE(findDevice(DeviceId{DeviceKind::Emulator}, Language::OpenCl, environment).error().kind,
                 ErrorKind::BadInput);
        environment.cuda.gpus = {Gpu()};
        QCOMPARE(findDevice({}, Language::Cuda, environment)->id(), "cuda:0");
    }

    void aRaceNamesBothLinesEvenWithoutLineInfo() {
        RunRequest request = bench_.request("race.cu", swap_);
        request.build.options.compile.lineInfo = false;
        const Run run = bench_.run(request);
        QCOMPARE(run.failure, ErrorKind::Rejected);
        QCOMPARE(run.diagnostics.value(0).code, "data-race");
        const Diagnostic error = run.diagnostics[0];
        const Diagnostic note = run.diagnostics.value(1);
        QVERIFY2(error.message.startsWith("Data race. "), qPrintable(error.message));
        QCOMPARE(note.severity, Severity::Note);
        const QSet<QString> places{fill("%1:%2", error.file, error.line), fill("%1:%2", note.file, note.line)};
        QCOMPARE(places,
                 (QSet{fill("%1:%2", Bench::path("race.cu"), Bench::lineOf("race.cu", "// loaded")),
                       fill("%1:%2", Bench::path("race_store.h"), Bench::lineOf("race_store.h", "// stored"))}));
        WD_VERIFY_CONTAINS(error.message, fill("line %1 of %2", note.line, QFileInfo(note.file).fileName()));
        WD_VERIFY_CONTAINS(run.build->ptx().split('\n').value(error.ptxLine - 1), ".shared");

        request.launch.checks = Checks::Bounds;
        const Run unchecked = bench_.run(request);
        QVERIFY(unchecked.ok() && unchecked.profile.isEmpty());
    }

    void ptxNeedsNoToolkitAndKeepsItsOwnLines() {
        Bench bare("emulator");
        bare.environment = {};
        const int stored = Bench::lineOf("headerless.ptx", "// stored");
        const Run good = bare.run("headerless.ptx", {.size = Dim3{4, 2}, .arguments = {"u32[8]=zeros"}}, true);
        WD_VERIFY_RAN(good);
        QCOMPARE(valuesOf(good, 0), sequence(8, std::identity()));
        QVERIFY(!good.timing);
        QCOMPARE(std::ranges::max(good.profile, {}, [](const auto& line) { return line.counters.sectors; }).source.line,
                 stored);

        const Run bad = bare.run("headerless.ptx", {.size = Dim3{4, 2}, .arguments = {"u32[7]=zeros"}});
        QCOMPARE(firstError(bad).code, "out-of-bounds");
        QVERIFY(firstError(bad).message.startsWith("Out of bounds. "));
        QCOMPARE(firstError(bad).line, stored);
        QVERIFY(firstError(bad).ptxLine > stored);
    }

    void ptxWithoutAnAddressSizeHasWideAddresses() {
        const QByteArray kernel = "\n.target sm_80\n.entry k(.param .u64 p) {\n.reg .u64 a;\nld.param.u64 a, "
                                  "[p];\nst.global.u32 [a], 7;\n}\n";
        const LaunchSpec launch{.grid = Dim3{}, .block = Dim3{}, .arguments = {"i32[1]=zeros"}};
        const Run run = bench_.run({{"k.ptx", ".version 7.0" + kernel}, launch});
        WD_VERIFY_RAN(run);
        QCOMPARE(valuesOf(run, 0), QList<double>{7});
        WD_VERIFY_CONTAINS(firstError(bench_.run({{"k.ptx", ".version 1.3" + kernel}, launch})).message,
                           "PTX 1.4 and later");
    }

    void x86Runs() {
        if (!realTools().toolchain.clang)
            QSKIP("x86 needs clang.");
        const QByteArray source = "__global__ void k(int* out) { out[threadIdx.x] = sizeof out; }";
        const LaunchSpec launch{.grid = Dim3{}, .block = Dim3{2}, .arguments = {"i32[2]=zeros"}};
        const Run fromSource = bench_.run({{"k.cu", source, false, {}, {.platforms = {Platform::X86}}}, launch});
        WD_VERIFY_RAN(fromSource);
        QCOMPARE(valuesOf(fromSource, 0), (QList<double>{4, 4}));
        // ptxas refuses this text, which is no fault of its own.
        const Run fromPtx = bench_.run({{"k.ptx", fromSource.build->ptx()}, launch});
        QVERIFY2(fromPtx.ok() && !hasErrors(fromPtx.build->diagnostics), describe(fromPtx.diagnostics));
        QCOMPARE(valuesOf(fromPtx, 0), (QList<double>{4, 4}));
    }

    void theProfileAddsUpBySourceLine() {
        const Run run =
            bench_.run("kernels.cu", {.kernel = "count", .size = Dim3{256}, .arguments = {"i32[256]=zeros", "256"}});
        const auto line = std::ranges::find(
            run.profile, SourceLine{Bench::path("kernels.cu"), Bench::lineOf("kernels.cu", "// counted")},
            &LineProfile::source);
        QVERIFY(line != run.profile.end());
        // Eight warps each load and store 128 bytes in a row.
        QCOMPARE(line->counters.globalRequests, 16);
        QCOMPARE(line->counters.sectors, 64);
    }

    void sourceThatDoesNotCompileGivesItsErrors() {
        const Run run =
            bench_.run({{"k.cu", "\n__global__ void k() { oops; }", false, {}, {.compiler = Compiler::Nvrtc}}, swap_});
        WD_VERIFY_FAILED(run, ErrorKind::Rejected, "oops");
        QCOMPARE(firstError(run).line, 2);
    }

    void clustersShareTheirMemory() {
        const auto ring = [&](int cluster) {
            RunRequest request = bench_.request("gpu_only.cu", {.kernel = "ring",
                                                                .size = Dim3{31},
                                                                .block = Dim3{},
                                                                .cluster = Dim3{cluster},
                                                                .arguments = {"i32[32]=zeros"}});
            request.build.options.architectures = {{90}};
            return bench_.run(request);
        };
        QCOMPARE(valuesOf(ring(4), 0), sequence(32, [](int i) { return i / 4 * 4 + (i + 1) % 4; }));
        const Run tooLarge = ring(32);
        WD_VERIFY_FAILED(tooLarge, ErrorKind::BadInput, "The cluster has 32 blocks");
    }

    void anOlderTargetHasNoClusters() {
        RunRequest request = bench_.request("race.cu", swap_);
        request.launch.cluster = Dim3{2};
        request.build.options.architectures = {{80}};
        const Run run = bench_.run(request);
        WD_VERIFY_FAILED(run, ErrorKind::BadInput, "no clusters");
    }

    void everyDeviceIsVerifiedAgainstTheFirst() {
        const BuildContext context{bench_.environment, bench_.pipeline};
        const QList<Run> runs = runEverywhere(
            bench_.request("headerless.ptx", {.size = Dim3{4, 2}, .arguments = {"u32[8]=zeros"}}), {context, context});
        QCOMPARE(runs.size(), 2);
        QVERIFY(runs[1].ok() && runs[0].verifications.isEmpty());
        QCOMPARE(runs[1].verifications.value(0).against, "emulator");
        QCOMPARE(runs[1].verifications[0].comparison.count, 8);
        QVERIFY(!speedUp(runs[1], runs[0]));
    }
};

WD_REGISTER_TEST(EmulatorRunTest)
#include "emulator_run_test.moc"
