#include "core/project_file/examples.h"
#include "core/run/run_build.h"
#include "core/sweep/sweep.h"
#include "tests/support/builds.h"

namespace warpdesk::test {

class ExamplePlansTest : public QObject {
    Q_OBJECT

    Run runExample(const Example& example, const LaunchSpec& launch) {
        return runKernel({{example.file,
                           example.text,
                           false,
                           {},
                           {.architectures = example.architectures, .compiler = Compiler::Nvrtc}},
                          launch,
                          {},
                          false},
                         {environment_, pipeline_});
    }

    static Example exampleNamed(const QString& file) {
        const QList<Example> all = examples();
        return *std::ranges::find(all, file, &Example::file);
    }

    Pipeline pipeline_;
    Environment environment_ = realTools();

private Q_SLOTS:
    void initTestCase() { environment_.openCl = surveyOpenCl(pipeline_.workers, {}); }

    void everyKernelRunsWithoutAGpu_data() {
        QTest::addColumn<QString>("finding");
        const QMap<QString, QString> planted{
            {"race.cu", "data-race"}, {"out_of_bounds.cu", "out-of-bounds"}, {"hopper_hang.cu", "deadlock"}};
        for (const Example& example : examples())
            if (example.file != "program.cu")
                QTest::newRow(qPrintable(example.file)) << planted.value(example.file);
    }
    void everyKernelRunsWithoutAGpu() {
        QFETCH(QString, finding);
        const Example example = exampleNamed(QTest::currentDataTag());
        if (devicesFor(languageOf(example.file), environment_).isEmpty())
            QSKIP("No OpenCL device; install pocl-opencl-icd.");
        QVERIFY(!example.plans.launches.isEmpty());
        for (const LaunchSpec& launch : example.plans.launches) {
            Run run = runExample(example, launch);
            if (example.file.endsWith(".ptx"))
                run.diagnostics.removeIf([](const Diagnostic& note) { return note.code == "unknown-types"; });
            QVERIFY2(run.ok() == finding.isEmpty(), describe(run.diagnostics));
            QCOMPARE(run.build->kernels.size(), example.plans.launches.size());
            if (finding.isEmpty())
                QVERIFY2(run.diagnostics.isEmpty() && std::ranges::any_of(run.buffers, &RunBuffer::isChanged),
                         describe(run.diagnostics));
            else
                QVERIFY2(withCode(run.diagnostics, finding).line > 0, describe(run.diagnostics));
        }
    }

    void plantedBugsGoWithTheMendThatTheCommentGives() {
        for (const auto& [file, bug, mend] :
             {std::tuple("race.cu", "// The mend: a __syncthreads() here.", "__syncthreads();"),
              std::tuple("out_of_bounds.cu", "if (i < n)", "if (i + 1 < n)"),
              std::tuple("hopper_hang.cu", "CONSUMERS * 128", "CONSUMERS * 4")}) {
            Example example = exampleNamed(file);
            example.text.replace(bug, mend);
            const Run run = runExample(example, example.plans.launches.first());
            QVERIFY2(run.ok(), describe(run.diagnostics));
        }
    }

    void theHangIsExplained() {
        const Example example = exampleNamed("hopper_hang.cu");
        const Run run = runExample(example, example.plans.launches.first());
        const auto lineOf = [&](const char* text) {
            return example.text.left(example.text.indexOf(text)).count('\n') + 1;
        };
        const Diagnostic hang = withCode(run.diagnostics, "deadlock");
        QCOMPARE(hang.line, lineOf("await(&empty[s]"));
        WD_VERIFY_CONTAINS(hang.message, "(producer) waits here for phase 0 (parity 0) of the mbarrier at `empty[0]`, "
                                         "which lacks 248 of its 256 arrivals.");
        WD_VERIFY_CONTAINS(hang.message, fill("on line %1.", lineOf("mbarrier_arrive(&empty")));
        const QByteArray all = describe(run.diagnostics);
        WD_VERIFY_CONTAINS(toString(all),
                           QRegularExpression(fill(":%1: .*Warps 0 to 7 \\(consumer\\) wait here for phase 1 .*`full",
                                                   lineOf("await(&full"))));
        WD_VERIFY_CONTAINS(toString(all),
                           QRegularExpression(fill(":%1: .*initialised, for 256", lineOf("CONSUMERS * 128"))));
    }

    void anOlderArchitectureIsNamedAsTheCause() {
        Example example = exampleNamed("hopper_gemm.cu");
        example.text.remove(example.text.indexOf("    float d[32]"), example.text.size()).append('}');
        example.architectures = {{80}};
        const Run run = runExample(example, example.plans.launches.first());
        WD_VERIFY_CONTAINS(withCode(run.diagnostics, "unresolved-symbol").hint, "needs sm_90. Choose an architecture");
    }

    void sgemmVariantsAgree() {
        const Example example = exampleNamed("sgemm.cu");
        SweepRequest request{
            {{example.file, example.text, false, {}, {.compiler = Compiler::Nvrtc}}, example.plans.launches[0]},
            example.plans.sweeps["sgemm"]};
        QCOMPARE(countCombinations(request.plan).value(), 48);
        request.run.launch.size = Dim3{128, 128};
        request.run.launch.arguments[0] = "128";
        request.plan.axes = {{"WORK", {"1", "8"}}, {"DEPTH", {"4"}}, {"PAD", {"1"}}};
        const Sweep sweep = runSweep(request, {{environment_, pipeline_}});
        QVERIFY2(sweep.trials.size() == 2, describe(sweep.diagnostics));
        for (const Trial& trial : sweep.trials)
            QVERIFY2(trial.status == Trial::Status::Ran, qPrintable(trial.problem));
    }
};

WD_REGISTER_TEST(ExamplePlansTest)

} // namespace warpdesk::test

#include "example_plans_test.moc"
