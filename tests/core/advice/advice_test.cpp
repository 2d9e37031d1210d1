#include "core/advice/access_picture.h"
#include "core/advice/padding.h"
#include "core/inspect/sass/sass_flow.h"
#include "tests/core/advice/advice_cases.h"

namespace warpdesk::test {

/// Advice and pictures from the emulator's counts.
class AdviceTest : public QObject {
    Q_OBJECT

    Bench bench_{"emulator"};

    /// One warp runs the statements, with `t` as its lane.
    Run runWarp(const QByteArray& statements, const BuildOptions& options = {.architectures = {{90}}}) {
        const QByteArray text = "__global__ void k(float* p) { const int t = threadIdx.x;\n" + statements + "\n}\n";
        return bench_.run({bench_.onDevice({.path = "/k.cu", .text = text, .options = options}),
                           {.grid = Dim3{}, .block = Dim3{32}, .arguments = {"f32[4096]=iota"}}});
    }

    static AccessSample worstAt(const Run& run, int line) {
        const auto found = std::ranges::find(run.profile, line, [](const LineProfile& one) { return one.source.line; });
        return *distinctAccessesOf(*found).first().worstAccess;
    }

private Q_SLOTS:
    void initTestCase() {
        if (realTools().toolchain.nvdisasm.isEmpty())
            QSKIP("There is no nvdisasm.");
    }

    void eachKernelGetsItsAdviceAndLosesItWhenFollowed() {
        for (const AdviceCase& example : adviceCases(32)) {
            if (example.followedLaunch)
                continue;
            const Run before = bench_.run(example.request(bench_, false));
            Run after = bench_.run(example.request(bench_, true));
            verifyAgainst(before, "the first form", {}, after);
            WD_VERIFY_RAN(after);
            const Advice advice = adviceOn(before, bench_).value(0);
            QCOMPARE(advice.code, example.code);
            QCOMPARE(advice.source, SourceLine(AdviceCase::path(), example.line()));
            QVERIFY(!advice.isMeasured && advice.evidence.contains(QRegularExpression(R"(\d)")));
            QCOMPARE(adviceOn(after, bench_).value(0).code, QString());
        }
    }

    void aConflictNamesItsLanesAndItsPadding() {
        const Run run = runWarp("__shared__ volatile float tile[4][32];\n"
                                "for (int row = 0; row < 4; ++row) tile[row][t] = p[t];\n"
                                "__syncwarp();\n"
                                "p[t] = tile[t % 4][t / 4];");
        WD_VERIFY_RAN(run);
        QCOMPARE(pictureOf(worstAt(run, 3)).cost, pictureOf(worstAt(run, 3)).idealCost);
        const AccessPicture picture = pictureOf(worstAt(run, 5));
        QCOMPARE(picture.headline, "4-way conflict");
        WD_VERIFY_CONTAINS(picture.detail, "bank 0, lanes 0 to 3");
        QCOMPARE(picture.rows.size(), 4);
        QCOMPARE(picture.rows[2].lanes[1], QList{6});
        // One element would only halve the conflict.
        const Padding padding = findPadding(worstAt(run, 5), run.profile).value();
        QCOMPARE(toString(padding), "Pad each row of tile from 32 to 40 elements of 4 bytes");
        QCOMPARE(padding.conflictsAfter, 0);
    }

    void paddingKeepsWideAccessesAligned() {
        const Run run = runWarp("__shared__ __align__(16) float tile[32][32];\n"
                                "for (int i = 0; i < 8; ++i) ((float4*)tile)[i * 32 + t] = ((float4*)p)[i * 32 + t];\n"
                                "__syncwarp();\n"
                                "p[t] = tile[t][0];");
        WD_VERIFY_RAN(run);
        const Padding padding = findPadding(worstAt(run, 5), run.profile).value();
        QCOMPARE(padding.addedBytes, 16);
        QCOMPARE(padding.waysAfter, 4);
    }

    void picturesCostWhatTheEmulatorCounted() {
        for (const QByteArray type : {"char", "float", "double", "float4"})
            for (const int step : {0, 1, 2, 3, 8, 24}) {
                const Run run =
                    runWarp(fill("__shared__ %1 s[1024];\ns[t * %2 + (%2 ? 0 : t)] = ((%1*)p)[t * %2];\n__syncwarp();\n"
                                 "((%1*)p)[t] = s[(31 - t) * %2];",
                                 type, step)
                                .toUtf8(),
                            {.architectures = {{90}}, .compiler = Compiler::Nvrtc});
                WD_VERIFY_RAN(run);
                for (const PtxLineCounters& line : run.ptxProfile)
                    if (line.worstAccess) {
                        const AccessPicture picture = pictureOf(*line.worstAccess);
                        QCOMPARE(picture.cost - picture.idealCost,
                                 line.counters.bankConflicts + line.counters.sectors - line.counters.idealSectors);
                    }
            }
    }

    void accessesThatPtxasMergedAreSaidToBe() {
        const Run run = runWarp("__shared__ float s[128];\n"
                                "for (int i = 0; i < 4; ++i) s[i * 32 + t] = p[i * 32 + t];\n"
                                "__syncwarp();\n"
                                "p[t] = s[4 * t] + s[4 * t + 1] + s[4 * t + 2] + s[4 * t + 3];");
        WD_VERIFY_RAN(run);
        Log log;
        const SassFunction sass = sassOfRun(run, {bench_.environment, bench_.pipeline}, log).functions.first();
        QCOMPARE(pictureOf(worstAt(run, 5)).headline, "4-way conflict");
        WD_VERIFY_CONTAINS(mergeNote(worstAt(run, 5), {"/k.cu", 5}, sass), "LDS.128");
        QCOMPARE(mergeNote(worstAt(run, 3), {"/k.cu", 3}, sass), QString());
        QCOMPARE(adviceAfter(run, &sass).size(), 0);
    }

    void theHottestLoopGoesByTheRun() {
        const Run run = runWarp("float v = p[t];\n"
                                "#pragma unroll 1\nfor (int i = 0; i < p[2]; ++i) v = sinf(v) * v + expf(v);\n"
                                "#pragma unroll 1\nfor (int i = 0; i < p[1000]; ++i) v = v * 0.5f + 1;\n"
                                "p[t + 2048] = v;");
        WD_VERIFY_RAN(run);
        Log log;
        const SassFunction sass = sassOfRun(run, {bench_.environment, bench_.pipeline}, log).functions.first();
        const QList<Loop> loops = loopsOf(flowOf(sass));
        const QList<qint64> executions = executionsOf(sass, *run.build, run).byLine;
        const Loop& hottest = loops.at(hottestLoop(loops, executions));
        QCOMPARE(sass.lines[hottest.backBranch].origin.last().line, 6);
        QCOMPARE(executions[hottest.backBranch], 1000);
        QVERIFY(!hottest.isMain);
    }
};

WD_REGISTER_TEST(AdviceTest)

} // namespace warpdesk::test

#include "advice_test.moc"
