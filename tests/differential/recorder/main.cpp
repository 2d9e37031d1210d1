// Runs the differential suites on the first GPU, and writes its answers.

#include "core/native/cuda/cuda_driver.h"
#include "core/native/guarded_launch.h"
#include "core/os/files.h"
#include "tests/differential/suites/answers.h"
#include "tests/support/fixtures.h"

#include <QCoreApplication>
#include <QDir>

#include <array>

namespace warpdesk::test::differential {
namespace {

Result<QList<QByteArray>> runOnGpu(native::Device& gpu, native::DeviceModule& module, const emulator::Launch& launch) {
    const std::unique_ptr<native::DeviceKernel> kernel = WD_TRY(module.kernel(launch.kernel));
    LaunchCall call{{.grid = launch.grid, .block = launch.block, .dynamicSharedBytes = launch.dynamicSharedBytes}};
    call.shape.cluster = launch.cluster;
    call.tensorMaps = launch.tensorMaps;
    QList<QByteArray> contents;
    for (const auto& [name, bytes, isBuffer, pointer] : launch.parameters) {
        call.arguments.append(
            {.kind = isBuffer ? Argument::Kind::Buffer : Argument::Kind::Value, .name = name, .pointer = pointer});
        contents.append(bytes);
    }
    LaunchReport report;
    WD_TRY(native::launchGuarded({gpu, module, *kernel}, call, contents, [](const Progress&) {}, report));
    if (!report.kernel.findings.isEmpty())
        return fail(ErrorKind::Rejected, report.kernel.findings.first().message);
    for (qsizetype index = 0; index < contents.size(); ++index)
        if (report.buffers[index].isChanged)
            contents[index] = report.buffers[index].bytes;
    return contents;
}

Result<QString> nameOfFirstGpu() {
    const CudaDriver driver = WD_TRY(openCudaDriver());
    WD_TRY(driver.useGpu(0));
    std::array<char, 256> name{};
    WD_TRY(driver.check(driver.cuDeviceGetName(name.data(), name.size(), 0), "name the GPU"));
    return toString(name.data());
}

Result<> recordSuite(const QString& name, const QDir& folder, bool wantsValues) {
    const Suite suite = loadSuite(name);
    const Build build = buildSuite(suite);
    if (!build.ok())
        return fail(ErrorKind::Rejected, toString(describe(build.diagnostics)));

    const std::unique_ptr<native::Device> gpu = WD_TRY(native::openCudaDevice(0));
    const std::unique_ptr<native::DeviceModule> module = WD_TRY(gpu->load({build.cubin}));
    const QString card = WD_TRY(nameOfFirstGpu());
    QByteArray answers = fill("Recorded on %1, assembled by %2.\n", card, build.assembledBy).toUtf8();
    for (const Case& tested : suite.cases) {
        const Result<QList<QByteArray>> buffers = runOnGpu(*gpu, *module, tested.launch);
        if (!buffers)
            return fail(buffers.error().kind, tested.name + ": " + buffers.error().message);
        answers += answerLine(tested, resultsOf(tested, *buffers), wantsValues);
    }
    folder.mkpath(QFileInfo(name).path());
    return writeFile(folder.filePath(name + ".tsv"), answers);
}

int record(QStringList arguments) {
    const bool wantsValues = arguments.removeOne("--values");
    if (arguments.isEmpty() || arguments.first().startsWith('-')) {
        qWarning("Usage: differential-recorder [--values] FOLDER [SUITE...]");
        return 2;
    }
    const QDir folder(arguments.takeFirst());
    const QStringList suites = suiteNames("instructions") + suiteNames("kernels") + suiteNames("libraries");
    int status = 0;
    for (const QString& name : arguments.isEmpty() ? suites : arguments) {
        const Result<> recorded = suites.contains(name)
                                      ? recordSuite(name, folder, wantsValues)
                                      : fail(ErrorKind::BadInput, "No such suite.", "There are " + suites.join(", "));
        qInfo("%s: %s", qPrintable(name), recorded ? "recorded" : qPrintable(recorded.error().text()));
        status = recorded ? status : 1;
    }
    return status;
}

} // namespace
} // namespace warpdesk::test::differential

int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    return warpdesk::test::differential::record(QCoreApplication::arguments().mid(1));
}
