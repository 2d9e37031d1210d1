// A sweep of a warp-tiled matrix product's template in the real window, beside Kernel Tuner on the same variants.
// The argument is a source with the template sgemmWarptiling.

#include "core/compile/source/kernel_templates.h"
#include "tests/benchmarks/timing.h"
#include "tests/ui/window_fixture.h"
#include "ui/workspace/launches.h"
#include "ui/workspace/runner.h"
#include "ui/workspace/sweeper.h"

#include <QApplication>
#include <QJsonArray>
#include <QJsonDocument>

#include <cstdio>

namespace warpdesk::test {
namespace {

constexpr int productSide = 2048;
constexpr qsizetype fewestVariants = 200;
constexpr double mostTimeShare = 0.5;
constexpr double noiseAllowed = 1.01;

SweepPlan tilePlan() {
    SweepPlan plan{.conditions = {"NUM_THREADS==128 || NUM_THREADS==256", "WM*WN%(32*TM*TN*WNITER)==0",
                                  "WM%WMITER==0 && WN%WNITER==0 && (WN/WNITER)%TN==0 && (WM/WMITER)%TM==0",
                                  "NUM_THREADS*4%BK==0 && NUM_THREADS*4%BN==0",
                                  "BM*BK%(4*NUM_THREADS)==0 && BN*BK%(4*NUM_THREADS)==0"}};
    for (const char* axis :
         {"BM=64,128,256", "BN=64,128,256", "BK=8,16", "WM=32,64", "WN=32,64", "WNITER=1,2,4", "TM=4,8", "TN=4,8"})
        plan.axes.append(parseAxis(axis).value());
    return plan;
}

void describeLaunch(LaunchSpec& launch) {
    const QString matrix = "f32[SIDE,SIDE]";
    launch = {
        .kernel = launch.kernel,
        .grid = Dim3{},
        .block = Dim3{},
        .formulas = {.grid = "SIDE/BN,SIDE/BM", .block = "NUM_THREADS"},
        .lets = {fill("SIDE=%1", productSide), "NUM_THREADS=32*(BM/WM)*(BN/WN)", "WMITER=WM*WN/(32*TM*TN*WNITER)"},
        .arguments = {"SIDE", "SIDE", "SIDE", "1", matrix + "=random:1", matrix + "=random:2", "0", matrix},
        .cache = CacheState::Warm,
        .flops = "2*SIDE*SIDE*SIDE"};
}

void rest(WindowFixture& ui) {
    if (!QTest::qWaitFor([&] { return ui.workspace.isIdle(); }, 500'000) || !ui.waitUntilIdle())
        qFatal("The window never came to rest.");
}

Sweep sweepInWindow(WindowFixture& ui, const SweepPlan& plan) {
    ui.workspace.launches->setSweepPlan(plan);
    rest(ui);
    ui.trigger("Sweep");
    rest(ui);
    const Sweep sweep = *ui.workspace.sweeper->sweep();
    if (!sweep.best)
        qFatal("The sweep failed: %s", describe(sweep.diagnostics).constData());
    std::printf("%s %s\n", qPrintable(bestTrialLine(sweep)), qPrintable(extentLine(sweep)));
    return sweep;
}

QJsonObject tuneWithKernelTuner(const QString& source, const Sweep& sweep, const Files& files) {
    QJsonArray variants;
    for (const Trial& trial : sweep.trials) {
        QJsonArray values;
        for (const QString& value : templateArgumentsOf(trial.kernel))
            values.append(value.toInt());
        variants.append(values);
    }
    const QJsonObject space{{"kernel", "sgemmWarptiling"},
                            {"side", productSide},
                            {"names", QJsonArray::fromStringList(sweep.templateNames)},
                            {"variants", variants}};
    const auto tuned = run({"python3",
                            {sourcePath("tests/benchmarks/kernel_tuner_sweep.py"), source,
                             files.write("space.json", QJsonDocument(space).toJson())},
                            {},
                            {{"CUPY_CACHE_DIR", files.path("cupy")}}},
                           {});
    if (!tuned || tuned->exitCode != 0)
        qFatal("Kernel Tuner failed: %s", qPrintable(tuned ? tuned->messages() : tuned.error().message));
    return QJsonDocument::fromJson(tuned->output.trimmed().split('\n').last()).object();
}

/// Applies that instance, and times it as Run does.
double secondsOfInstance(WindowFixture& ui, const Sweep& sweep, const QStringList& arguments) {
    const auto trial =
        std::ranges::find(sweep.trials, arguments, [](const Trial& one) { return templateArgumentsOf(one.kernel); });
    ui.workspace.sweeper->apply(trial - sweep.trials.begin());
    rest(ui);
    ui.trigger("Run the Kernel");
    rest(ui);
    const Run* run = ui.workspace.runner->selected();
    if (run == nullptr || !run->timing || !run->kernel.startsWith(trial->kernel))
        qFatal("%s did not run.", qPrintable(trial->kernel));
    std::printf("%s: %.1f µs, noise %.1f %%\n", qPrintable(trial->kernel), run->timing->kernel.median * 1e6,
                run->timing->kernel.noise * 100);
    return run->timing->kernel.median;
}

bool beatsKernelTuner(const QString& source) {
    WindowFixture ui;
    if (!ui.open(source))
        qFatal("%s did not open.", qPrintable(source));
    ui.workspace.builder.changeOptions([](BuildOptions& options) {
        options.compile.instantiations = {"sgemmWarptiling<128,128,16,64,64,4,8,4,128>"};
    });
    rest(ui);
    ui.workspace.launches->changeSpec(describeLaunch);
    Sweep sweep;
    const double seconds = secondsTakenBy([&] { sweep = sweepInWindow(ui, tilePlan()); });
    ui.screenshot("template-sweep");
    const qsizetype verified = std::ranges::count(sweep.trials, Trial::Status::Ran, &Trial::status);
    const QJsonObject tuned = tuneWithKernelTuner(source, sweep, ui.files);
    const double share = seconds / tuned["seconds"].toDouble();
    std::printf("On %s: %d of %d variants verified in %.1f s. Kernel Tuner %s verified %d in %.1f s. Share: %.2f "
                "(target: at most %.2f)\n",
                qPrintable(ui.workspace.launches->device()->device.name), static_cast<int>(verified),
                static_cast<int>(sweep.trials.size()), seconds, qPrintable(tuned["version"].toString()),
                tuned["verified"].toInt(), tuned["seconds"].toDouble(), share, mostTimeShare);
    const double theirs = secondsOfInstance(ui, sweep, tuned["best"].toVariant().toStringList());
    const double ours = secondsOfInstance(ui, sweep, templateArgumentsOf(sweep.trials.at(*sweep.best).kernel));
    std::printf("Our winner takes %.3f times as long as theirs (target: at most %.2f)\n", ours / theirs, noiseAllowed);

    SweepPlan limited = tilePlan();
    limited.budget = static_cast<int>(sweep.trials.size() / 5);
    const Sweep search = sweepInWindow(ui, limited);
    std::printf("A search with a fifth of the variants finds one that takes %.3f times as long as the best\n",
                *costOf(search.trials.at(*search.best)) / *costOf(sweep.trials.at(*sweep.best)));
    return verified >= fewestVariants && verified == sweep.trials.size() && share <= mostTimeShare &&
           ours / theirs <= noiseAllowed;
}

} // namespace
} // namespace warpdesk::test

int main(int argc, char** argv) {
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    return warpdesk::test::beatsKernelTuner(QFileInfo(QApplication::arguments().value(1)).absoluteFilePath()) ? 0 : 1;
}
