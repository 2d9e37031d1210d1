// From an edit to PTX and registers, as the window builds it, beside the commands that one would run instead.
#include "core/base/files.h"
#include "tests/benchmarks/timing.h"
#include "tests/support/fixtures.h"

#include <QCoreApplication>
#include <QFileInfo>

#include <cmath>
#include <cstdio>

namespace warpdesk::test {
namespace {

constexpr int rounds = 5;
constexpr double deviceOnlyTarget = 4.5;
constexpr double hostCodeTarget = 2.5;

struct Sample {
    const char* file;
    const char* code;   ///< A piece of the kernel.
    const char* edited; ///< What replaces it; %1 differs in each round, so that the PTX does.
};

struct Times {
    double first = 0; ///< Opening the file: no worker and no precompiled header yet.
    double live = 0;
    double settled = 0; ///< Until nvcc's result has replaced the preview.
    double cubin = 0;
    double explorer = 0;
};

void runOrExit(const QString& program, const QStringList& arguments, const Files& files) {
    const auto result = run({program, arguments, files.path()}, {});
    if (!result || result->exitCode != 0)
        qFatal("%s failed: %s", qPrintable(program), qPrintable(result ? result->messages() : result.error().message));
}

/// The seconds until the first state that has registers, and until the last state.
std::pair<double, double> timeLiveBuild(const BuildRequest& request, Pipeline& pipeline) {
    QElapsedTimer clock;
    clock.start();
    std::optional<double> shown;
    buildLive(prepare(request, realTools()), {realTools(), pipeline, {}, true}, [&](qsizetype, const Build& build) {
        if (shown || !build.kernels.value(0).resources)
            return;
        shown = secondsOf(clock);
        if (std::ranges::any_of(build.log, &LogEntry::reused))
            qFatal("A cache answered for %s.", qPrintable(request.path));
    });
    if (!shown)
        qFatal("%s did not build.", qPrintable(request.path));
    return {*shown, secondsOf(clock)};
}

Times measure(const Sample& sample) {
    const Files files;
    const QByteArray original = readFile(samplePath(sample.file)).value();
    BuildRequest request{files.write("k.cu", original), original, false, {}, {.architectures = {{90}}}};
    Pipeline pipeline;
    const double first = timeLiveBuild(request, pipeline).first;
    const auto timeNvcc = [&](const QString& flags) {
        return secondsTakenBy([&] { runOrExit(realToolkit().nvcc, (flags + " -arch=sm_90 k.cu").split(' '), files); });
    };
    QList<double> live;
    QList<double> settled;
    QList<double> cubin;
    for (int round = 0; round < rounds; ++round) {
        request.text = QByteArray(original).replace(sample.code, fill(sample.edited, round + 2).toUtf8());
        files.write("k.cu", request.text);
        std::tie(live.emplace_back(), settled.emplace_back()) = timeLiveBuild(request, pipeline);
        cubin.append(timeNvcc("-cubin -Xptxas -v"));
    }
    // Once only: it is slow, and no target rests on it.
    const double explorer = timeNvcc("-g -lineinfo --keep-device-functions -c -keep -Xcompiler=-S");
    const Times result{first, median(live), median(settled), median(cubin), explorer};
    std::printf("%-24s %6.0f %6.0f %8.0f %12.0f %9.0f %8.2f\n", sample.file, first * 1e3, result.live * 1e3,
                result.settled * 1e3, result.cubin * 1e3, result.explorer * 1e3, result.cubin / result.live);
    return result;
}

bool meetsTargets() {
    std::printf("%s, sm_90, milliseconds, median of %d edits\n", qPrintable(realToolkit().name()), rounds);
    std::printf("%-24s %6s %6s %8s %12s %9s %8s\n", "sample", "open", "edit", "settled", "nvcc -cubin", "Explorer",
                "speed-up");
    double overCubin = 1;
    double overExplorer = 1;
    for (const Sample& sample :
         {Sample{"saxpy.cu", "a * x[i]", "%1 * a * x[i]"}, Sample{"sgemm.cu", "= acc[m][n];", "= %1 * acc[m][n];"},
          Sample{"block_sum.cu", "(out, s)", "(out, %1 * s)"}}) {
        const Times times = measure(sample);
        overCubin *= std::cbrt(times.cubin / times.live);
        overExplorer *= std::cbrt(times.explorer / times.live);
    }
    const Times withMain = measure({"transpose_with_main.cu", "= in[y * n + x]", "= %1 * in[y * n + x]"});
    std::printf(
        "Device-only: %.2fx faster than nvcc -cubin (target: at least %.2f), %.1fx than Compiler Explorer's command\n",
        overCubin, deviceOnlyTarget, overExplorer);
    std::printf("With main(): %.2fx faster than nvcc -cubin (target: at least %.2f)\n", withMain.cubin / withMain.live,
                hostCodeTarget);
    return overCubin >= deviceOnlyTarget && withMain.cubin / withMain.live >= hostCodeTarget;
}

/// Over files of the user's choice. One without a preview counts with the time of nvcc's result.
struct Tally {
    int files = 0;
    int previewed = 0;
    int noted = 0; ///< Previews that lacked a kernel and said so.
    int silentlyPartial = 0;
    int kernels = 0;
    int sameRegisters = 0;
    QList<double> speedUps;
};

void comparePreview(const Build& preview, const Build& settled, Tally& tally) {
    bool lacksOne = false;
    for (const Kernel& kernel : settled.kernels) {
        const auto twin = std::ranges::find(preview.kernels, kernel.demangled, &Kernel::demangled);
        lacksOne = lacksOne || twin == preview.kernels.end();
        if (twin == preview.kernels.end())
            continue;
        ++tally.kernels;
        tally.sameRegisters += twin->resources->registers == kernel.resources->registers ? 1 : 0;
    }
    ++tally.previewed;
    if (lacksOne)
        ++(std::ranges::count(preview.diagnostics, "partial-preview", &Diagnostic::code) > 0 ? tally.noted
                                                                                             : tally.silentlyPartial);
}

void measureRealFile(const QString& path, const QStringList& folders, Pipeline& pipeline, Tally& tally) {
    BuildRequest request =
        requestForFile(path, {.architectures = {{90}}, .compile = {.includeFolders = folders}}).value();
    Build first;
    Build last;
    double seconds = 0;
    for (int round = 0; round < 2 && (round == 0 || !last.kernels.isEmpty()); ++round) {
        request.text += fill("\n__device__ int benchmarkEdit%1;\n", round).toUtf8();
        first = {};
        QElapsedTimer clock;
        clock.start();
        buildLive(prepare(request, realTools()), {realTools(), pipeline, {}, true}, [&](qsizetype, const Build& build) {
            if (build.isFinished && !first.isFinished)
                std::tie(first, seconds) = std::pair(build, secondsOf(clock));
            last = build;
        });
    }
    if (!last.ok() || last.kernels.isEmpty()) {
        std::printf("%-40s nvcc gives no kernel\n", qPrintable(QFileInfo(path).fileName()));
        return;
    }
    QStringList flags{"-cubin", "-arch=sm_90", "-I" + QFileInfo(path).path(), path, "-o", "k.cubin"};
    for (const QString& folder : folders)
        flags.append("-I" + folder);
    const double cubin = secondsTakenBy([&] { runOrExit(realToolkit().nvcc, flags, Files()); });
    ++tally.files;
    tally.speedUps.append(cubin / seconds);
    const int silentBefore = tally.silentlyPartial;
    if (first.isPreview)
        comparePreview(first, last, tally);
    std::printf("%-40s %6.0f %12.0f %8.2f%s\n", qPrintable(QFileInfo(path).fileName()), seconds * 1e3, cubin * 1e3,
                cubin / seconds,
                !first.isPreview                       ? "  no preview"
                : tally.silentlyPartial > silentBefore ? "  silently lacks a kernel"
                                                       : "");
}

bool meetsTargetOn(const QStringList& arguments) {
    QStringList folders;
    Pipeline pipeline;
    Tally tally;
    std::printf("%-40s %6s %12s %8s\n", "file", "edit", "nvcc -cubin", "speed-up");
    for (const QString& argument : arguments) {
        if (argument.startsWith("-I"))
            folders.append(QFileInfo(argument.sliced(2)).absoluteFilePath());
        else
            measureRealFile(QFileInfo(argument).absoluteFilePath(), folders, pipeline, tally);
    }
    double mean = 1;
    for (const double speedUp : std::as_const(tally.speedUps))
        mean *= std::pow(speedUp, 1.0 / tally.files);
    std::printf("%d files: %.2fx faster than nvcc -cubin, geometric mean (target: at least %.2f)\n", tally.files, mean,
                hostCodeTarget);
    std::printf(
        "%d had a preview; %d lacked a kernel and said so, %d silently. %d of %d kernels had nvcc's registers.\n",
        tally.previewed, tally.noted, tally.silentlyPartial, tally.sameRegisters, tally.kernels);
    return mean >= hostCodeTarget && tally.silentlyPartial == 0;
}

} // namespace
} // namespace warpdesk::test

int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    const QStringList files = QCoreApplication::arguments().mid(1);
    return (files.isEmpty() ? warpdesk::test::meetsTargets() : warpdesk::test::meetsTargetOn(files)) ? 0 : 1;
}
