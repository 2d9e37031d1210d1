#include "core/launch/data/npy.h"
#include "core/sweep/sweep.h"
#include "tests/core/sweep/sweep_fixture.h"

namespace warpdesk::test {

/// Sweeps on the emulator and on PoCL.
class SweepTest : public QObject {
    Q_OBJECT

    static int runsOf(const char* tool, const Sweep& sweep) {
        return static_cast<int>(std::ranges::count(sweep.log, tool, &LogEntry::title));
    }

    Sweep onEmulator(const SweepRequest& request) { return runSweep(request, {{realTools(), pipeline_}}); }

    Pipeline pipeline_;

private Q_SLOTS:
    void emulatorVerifiesButNamesNoBest() {
        const Sweep sweep = onEmulator(fillSweepRequest({"MODE=0,1,2,3", "block=32,64"}));
        QVERIFY2(!sweep.failure, describe(sweep.diagnostics));
        QCOMPARE(statusesOf(sweep), "ran ran wrong-output wrong-output failed failed failed failed");
        QCOMPARE(sweep.trials[3].values, QStringList({"1", "64"}));
        WD_VERIFY_CONTAINS(sweep.trials[2].problem,
                           "does not match the baseline: 1 of 64 elements differs, first at [7]");
        WD_VERIFY_CONTAINS(sweep.trials[4].problem, "k.cu:7: ");
        WD_VERIFY_CONTAINS(sweep.trials[6].problem, "mode 3");
        QVERIFY(sweep.trials[0].resources && !sweep.trials[0].timing && !sweep.best);
        QCOMPARE(sweep.trials[0].ranOn, "emulator");
        QCOMPARE(sweep.baseline->status, Trial::Status::Ran);
    }

    void anOccupancyWithoutTheDynamicSharedSizeSaysSo() {
        SweepRequest request = sweepRequestFor("k.cu", R"(extern __shared__ int dynamic[];
            __global__ void k(int* p) {
            #if STAGED
                *p = dynamic[*p];
            #endif
            })",
                                               {"STAGED=0,1", "maxnreg=32,40"});
        request.launches = false;
        const auto warnings = [&] {
            return std::ranges::count(onEmulator(request).diagnostics, "dynamic-shared-assumed", &Diagnostic::code);
        };
        QCOMPARE(warnings(), 1);
        request.run.launch.dynamicSharedBytes = 4096;
        QCOMPARE(warnings(), 0);
    }

    void axesStandInTemplateArguments() {
        SweepRequest request =
            sweepRequestFor("k.cu",
                            "template <int BM, int TM, int THREADS, class T> __global__ void k(int* p) {\n"
                            "    static_assert(BM != 16, \"too small\");\n"
                            "    __shared__ volatile T tile[BM];\n"
                            "    for (int i = threadIdx.x; i < BM; i += THREADS)\n"
                            "        p[blockIdx.x * BM + i] = tile[i] = 7;\n}\n",
                            {"BM=32,16,64", "TM=2,4", "T=int,short"});
        request.run.build.options.compile.instantiations = {"k<BM,TM,THREADS,T>"};
        request.run.launch = {.grid = Dim3{1}, .block = Dim3{1}, .arguments = {"i32[128]"}};
        request.run.launch.formulas.grid = "128/BM";
        request.run.launch.formulas.block = "THREADS";
        request.run.launch.lets = {"THREADS=BM/TM"};
        request.plan.conditions = {"BM*TM<=128", "block>4"};
        const Sweep sweep = onEmulator(request);
        QVERIFY2(sweep.diagnostics.isEmpty(), describe(sweep.diagnostics));
        QCOMPARE(statusesOf(sweep), "ran ran ran ran ran ran");
        QCOMPARE(sweep.leftOut.size(), 2);
        WD_VERIFY_CONTAINS(sweep.leftOut.first().problem, "too small");
        QCOMPARE(sweep.trials[5].values, QStringList({"64", "2", "short"}));
        QCOMPARE(sweep.trials[5].block, Dim3{32});
        QCOMPARE(sweep.trials[5].resources->sharedBytes, 128);
        QCOMPARE(sweep.trials[0].resources->sharedBytes, 128);
        QCOMPARE(sweep.trials[4].resources->sharedBytes, 256);

        request.plan.conditions = {"BM>64"};
        WD_VERIFY_CONTAINS(describe(onEmulator(request).diagnostics), "No variant meets BM>64");
        request.plan.conditions = {"BN>64"};
        WD_VERIFY_CONTAINS(describe(onEmulator(request).diagnostics), "BN has no value");
    }

    void aMacroInTemplateArgumentsStaysAMacro() {
        for (const QByteArray defaults : {"", "#ifndef TILE\n#define TILE 4\n#endif\n"}) {
            SweepRequest request = sweepRequestFor(
                "k.cu",
                defaults + "template <int N, int M> __global__ void k(int* p) { static_assert(N == TILE); *p = M; }",
                {"TILE=8,16", "M=1,2"});
            request.run.build.options.compile.instantiations = {"k<TILE,M>"};
            request.launches = false;
            QCOMPARE(statusesOf(onEmulator(request)), "compiled compiled compiled compiled");
        }
    }

    void aBaselineOfNansIsPointedOut() {
        SweepRequest request =
            sweepRequestFor("k.cu", "__global__ void k(float* p) { p[threadIdx.x] /= 0.0f; }", {"maxnreg=32"});
        request.run.launch = {.size = Dim3{8}, .block = Dim3{8}, .arguments = {"f32[8]=zeros"}};
        WD_VERIFY_CONTAINS(withCode(onEmulator(request).diagnostics, "nan-baseline").message, "NaN in 8 elements of p");
    }

    void nothingIsCompiledTwice() {
        Pipeline fresh;
        SweepRequest request = fillSweepRequest({"maxnreg=32,40,48", "block=32,64", "MODE=0,1"});
        request.launches = false;
        const Sweep sweep = runSweep(request, {{realTools(), fresh}});
        QCOMPARE(statusesOf(sweep).count("compiled"), 12);
        QCOMPARE(runsOf("NVRTC", sweep), 1 + 2);
        QCOMPARE(runsOf("ptxas", sweep), 1 + 6);
    }

    void withoutALaunchTheFiguresRemain() {
        SweepRequest request =
            sweepRequestFor("sgemm.cu", readFile(samplePath("sgemm.cu")).value(), {"maxnreg=24,128"});
        request.launches = false;
        request.run.launch.block = Dim3{16, 16};
        const Sweep sweep = onEmulator(request);
        QCOMPARE(statusesOf(sweep), "compiled compiled");
        QCOMPARE(sweep.trials[0].resources->registers, 24);
        QVERIFY(sweep.trials[0].resources->spillStores > 0 && sweep.trials[1].resources->spillStores == 0);
        QCOMPARE(sweep.trials[0].occupancy, 1.0);
        QVERIFY(sweep.trials[1].occupancy < 1.0 && !sweep.best);
    }

    void blocksAndArchitecturesHaveTheirOwnOccupancy() {
        SweepRequest request = fillSweepRequest({"arch=sm_86,sm_90", "block=32,1024,2048", "minnctapersm=1"});
        request.launches = false;
        const Sweep sweep = onEmulator(request);
        QCOMPARE(statusesOf(sweep), "compiled compiled failed compiled compiled failed");
        QCOMPARE(*sweep.trials[0].occupancy, 16.0 / 48);
        QCOMPARE(*sweep.trials[1].occupancy, 32.0 / 48);
        QCOMPARE(*sweep.trials[3].occupancy, 0.5);
        QCOMPARE(*sweep.trials[4].occupancy, 1.0);
    }

    void withoutABaselineTheFirstThatRunsIsTheReference() {
        SweepRequest request = fillSweepRequest({"MODE=3,0,1"});
        request.run.build.text.replace("#define MODE 0", "#error no default");
        const Sweep sweep = onEmulator(request);
        QCOMPARE(statusesOf(sweep), "failed ran wrong-output");
        WD_VERIFY_CONTAINS(withCode(sweep.diagnostics, "no-baseline").message, "against MODE=0");
    }

    void anExpectedFileOverrulesTheBaseline() {
        const Files files;
        Array expected{ElementType::I32, {64}, generate(parseBuffer("i32[64]=iota").value())};
        expected.bytes[7 * 4] = 8;
        QVERIFY(writeNpy(files.path("y.npy"), expected));
        SweepRequest request = fillSweepRequest({"MODE=0,1"});
        request.run.launch.expected = {{"0", files.path("y.npy")}};
        QCOMPARE(statusesOf(onEmulator(request)), "wrong-output ran");
    }

    void guardKeepsEachBlocksExtraThreadsOut() {
        SweepRequest request =
            sweepRequestFor("k.cu", "__global__ void k(int* p) { atomicAdd(p, 1); }", {"block=5x3,16x16,4x4x2"});
        request.run.launch = {.size = Dim3{10, 9}, .block = Dim3{10, 9}, .arguments = {"i32[1]"}};
        QCOMPARE(statusesOf(onEmulator(request)), "ran wrong-output wrong-output");
        request.run.launch.guard = true;
        QCOMPARE(statusesOf(onEmulator(request)), "ran ran ran");
    }

    void mistakesEndTheSweepBeforeItsVariantsCompile() {
        const auto refusal = [&](const SweepRequest& request) {
            const Sweep sweep = onEmulator(request);
            return sweep.failure == ErrorKind::BadInput && !statusesOf(sweep).contains("compiled")
                       ? sweep.diagnostics.last().message
                       : QString();
        };
        SweepRequest request = fillSweepRequest({"MODE=0,1"});
        request.run.launch.arguments = {"f32[64]"};
        WD_VERIFY_CONTAINS(refusal(request), "elements are i32");
        request.run.launch.kernel = "absent";
        WD_VERIFY_CONTAINS(refusal(request), "no kernel named");
        WD_VERIFY_CONTAINS(refusal(fillSweepRequest({"MODE=0", "MODE=1"})), "varied twice");
        WD_VERIFY_CONTAINS(refusal(sweepRequestFor("k.ptx", ".entry k() { ret; }", {"TILE=1"})), "PTX has no macros");
        WD_VERIFY_CONTAINS(withCode(onEmulator(fillSweepRequest({"blocks=32"})).diagnostics, "unused-macro").message,
                           "blocks");
        QCOMPARE(onEmulator(fillSweepRequest({"MODE=1,3"})).failure, ErrorKind::Rejected);
    }

    void stopKeepsWhatIsDone() {
        std::stop_source stop;
        const Sweep sweep = runSweep(fillSweepRequest({"block=8,16,32,64"}),
                                     {{realTools(), pipeline_, stop.get_token()}}, [&](const Sweep& sofar) {
                                         if (sofar.trials[1].status == Trial::Status::Ran)
                                             stop.request_stop();
                                     });
        QCOMPARE(sweep.failure, ErrorKind::Stopped);
        QCOMPARE(statusesOf(sweep), "ran ran compiled compiled");
    }

    void fastestRightVariantIsBestOnOpenCl() {
        const Environment environment{.openCl = surveyOpenCl(pipeline_.workers, {})};
        if (environment.openCl.devices.isEmpty())
            QSKIP("No OpenCL device; install pocl-opencl-icd.");
        // Each step leaves x at 2. With no steps the kernel is fastest, and wrong.
        SweepRequest request = sweepRequestFor("k.cl", R"(__kernel void k(__global float* p) {
            float x = p[get_global_id(0)];
            for (int i = 0; i < STEPS; ++i) x = fmin(x * x + 2, 2.0f);
            p[get_global_id(0)] = x; })",
                                               {"STEPS=0,4,20000"});
        request.run.build.options.compile.macros = {"STEPS=20000"};
        request.run.launch = {
            .size = Dim3{64}, .block = Dim3{64}, .arguments = {"f32[64]=iota"}, .cache = CacheState::Warm};
        const Sweep sweep = runSweep(request, {{environment, pipeline_}});
        QCOMPARE(statusesOf(sweep), "wrong-output ran ran");
        const auto secondsOfTrial = [&](int index) { return sweep.trials[index].timing.value().kernel.median; };
        QCOMPARE(sweep.best, secondsOfTrial(1) < secondsOfTrial(2) ? 1 : 2);
        QVERIFY(!speedUpOf(sweep, sweep.trials[0]) && speedUpOf(sweep, sweep.trials[1]));
        QCOMPARE(toJson(sweep)["best"].toObject()["values"].toObject()["STEPS"].toString(),
                 sweep.trials[*sweep.best].values[0]);
    }
};

WD_REGISTER_TEST(SweepTest)

} // namespace warpdesk::test

#include "sweep_test.moc"
