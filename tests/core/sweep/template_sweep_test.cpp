#include "core/sweep/search.h"
#include "tests/core/sweep/sweep_fixture.h"

namespace warpdesk::test {

/// Axes that are named as a template's parameters, the search, and ranking by work.
class TemplateSweepTest : public QObject {
    Q_OBJECT

    Pipeline pipeline_;

    static SweepRequest tiled(const QStringList& axes, const QByteArray& after = {}) {
        SweepRequest request = sweepRequestFor(
            "k.cu",
            "namespace n { template <unsigned TILE, bool STAGED, int THREADS, class T> __global__ void k(int* p) {\n"
            "    static_assert(TILE != 16, \"too small\");\n"
            "    for (int i = threadIdx.x; i < TILE; i += THREADS)\n"
            "        p[blockIdx.x * TILE + i] = T(7);\n} }\n" +
                after,
            axes);
        request.run.launch = {.grid = Dim3{},
                              .block = Dim3{},
                              .formulas = {.grid = "128/TILE", .block = "THREADS"},
                              .lets = {"THREADS=TILE/2"},
                              .arguments = {"i32[128]"}};
        return request;
    }

    Sweep onEmulator(const SweepRequest& request) { return runSweep(request, {{realTools(), pipeline_}}); }

    static Trial timed(Trial trial, double seconds, std::optional<qint64> flops = {}) {
        trial.status = Trial::Status::Ran;
        trial.timing = Timing{.kernel = {.median = seconds}, .flops = flops};
        return trial;
    }

private Q_SLOTS:
    void anAxisReplacesTheArgumentOfItsParameter() {
        SweepRequest request = tiled({"TILE=16,64,128", "STAGED=0,1"});
        request.run.build.options.compile.instantiations = {"n::k<32, false, 16, short>"};
        const Sweep sweep = onEmulator(request);
        QVERIFY2(sweep.diagnostics.isEmpty(), describe(sweep.diagnostics));
        QCOMPARE(statusesOf(sweep), "ran ran ran ran");
        QCOMPARE(sweep.baseline->kernel, "n::k<32u, false, 16, short>");
        QCOMPARE(sweep.trials[1].kernel, "n::k<64u, true, 32, short>");
        QCOMPARE(sweep.trials[3].block, Dim3{64});
        QCOMPARE(extentLine(sweep), "A static_assert left out 2 variants.");

        request.run.launch.kernel = sweep.baseline->kernel;
        applyTrial(sweep, sweep.trials[1], request.run.build.options, request.run.launch);
        QCOMPARE(request.run.build.options.compile.instantiations, QStringList{"n::k<64u, true, 32, short>"});
        QVERIFY(request.run.build.options.compile.macros.isEmpty());
        const Run applied = runKernel(request.run, {realTools(), pipeline_});
        WD_VERIFY_BUILT(applied);
        QCOMPARE(applied.geometry->grid, Dim3{2});
    }

    void theSourcesOwnInstancesStayOutOfTheWay() {
        SweepRequest request = tiled({"TILE=32,64,128"}, "template __global__ void n::k<32, true, 16, int>(int*);\n"
                                                         "template __global__ void n::k<64, true, 8, int>(int*);\n");
        request.run.launch.kernel = "n::k<32,true,16,int>";
        const Sweep sweep = onEmulator(request);
        QCOMPARE(statusesOf(sweep), "ran ran ran");
        QCOMPARE(sweep.trials[1].kernel, "n::k<64u, true, 32, int>");
    }

    void aLetThatMeansSomethingElseLeavesTheArgumentAlone() {
        SweepRequest request = tiled({"TILE=64"});
        request.run.build.options.compile.instantiations = {"n::k<32, false, 8, int>"};
        request.launches = false;
        QCOMPARE(onEmulator(request).trials.first().kernel, "n::k<64u, false, 8, int>");
    }

    void aSweepWhoseVariantsAreAllLeftOutSaysWhy() {
        SweepRequest request = tiled({"TILE=16"});
        request.run.build.options.compile.instantiations = {"n::k<32, false, 16, int>"};
        WD_VERIFY_CONTAINS(describe(onEmulator(request).diagnostics), "too small");
    }

    void aBudgetBoundsTheBuilds() {
        SweepRequest request = fillSweepRequest({"block=1,2,4,8,16,32,64", "maxnreg=32,40,48,56"});
        request.plan.budget = 5;
        const Sweep sweep = onEmulator(request);
        QCOMPARE(statusesOf(sweep), "ran ran ran ran ran");
        QCOMPARE(extentLine(sweep), "The search tried 5 of 28 variants.");
    }

    void theSearchFindsTheBottomOfABowl() {
        const QStringList values{"0", "1", "2", "3", "4", "5"};
        const QList<SweepAxis> axes{{"A", values}, {"B", values}, {"C", values}, {"D", values}};
        QList<Trial> variants;
        for (int number = 0; number < 6 * 6 * 6 * 6; ++number)
            variants.append({QString::number(number, 6).rightJustified(4, '0').split(QString(), Qt::SkipEmptyParts)});
        VariantSearch search(axes, variants, 96);
        QList<Trial> tried;
        QSet<QString> seen;
        while (tried.size() < search.planned())
            for (const Trial& trial : search.nextBatch(tried)) {
                double seconds = 1;
                for (int axis = 0; axis < 4; ++axis)
                    seconds += std::abs(trial.values[axis].toInt() - axis - 1);
                tried.append(timed(trial, seconds));
                seen.insert(trial.values.join(QString()));
            }
        QCOMPARE(seen.size(), 96);
        QVERIFY(seen.contains("1234"));
        QVERIFY(search.nextBatch(tried).isEmpty());
    }

    void givenWorkRanksByItsRate() {
        const Sweep sweep{.baseline = timed({}, 1, 100)};
        QCOMPARE(speedUpOf(sweep, timed({}, 2, 800)), 4.0);
        QVERIFY(costOf(timed({}, 2, 800)) < costOf(*sweep.baseline));
    }

    void variantsAreCheckedAgainstThoseWithTheSameWork() {
        SweepRequest request = fillSweepRequest({"N=64,128", "MODE=0,1"});
        request.run.launch.formulas.size = "N";
        request.run.launch.lets = {"N=64"};
        request.run.launch.arguments = {"i32[N]"};
        request.run.launch.flops = "2*N";
        const Sweep sweep = onEmulator(request);
        QCOMPARE(statusesOf(sweep), "ran wrong-output ran wrong-output");
        WD_VERIFY_CONTAINS(withCode(sweep.diagnostics, "other-work").message, "N=128 MODE=0");
    }
};

WD_REGISTER_TEST(TemplateSweepTest)

} // namespace warpdesk::test

#include "template_sweep_test.moc"
