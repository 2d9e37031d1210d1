// Runs the differential suites on the first GPU, and writes its answers.

#include "core/base/files.h"
#include "core/native/cuda_driver.h"
#include "tests/differential/suites/answers.h"
#include "tests/support/fixtures.h"

#include <QCoreApplication>
#include <QDir>
#include <QScopeGuard>

#include <array>

namespace warpdesk::test::differential {
namespace {

Result<QList<QByteArray>> runOnGpu(const CudaDriver& driver, CUmodule module, emulator::Launch launch) {
    CUfunction function = nullptr;
    WD_TRY(driver.check(driver.cuModuleGetFunction(&function, module, qPrintable(launch.kernel)), "find the kernel"));
    QList<CUdeviceptr> addresses(launch.parameters.size(), 0);
    const auto release = qScopeGuard([&] { std::ranges::for_each(addresses, driver.cuMemFree); });
    QList<void*> arguments;
    for (auto& [name, bytes, isBuffer] : launch.parameters) {
        CUdeviceptr& address = addresses[arguments.size()];
        arguments.append(isBuffer ? static_cast<void*>(&address) : bytes.data());
        if (!isBuffer)
            continue;
        const auto size = static_cast<size_t>(bytes.size());
        WD_TRY(driver.check(driver.cuMemAlloc(&address, size), "allocate a buffer"));
        WD_TRY(driver.check(driver.cuMemcpyHtoD(address, bytes.constData(), size), "copy to the GPU"));
    }
    const auto u = [](qint64 number) { return static_cast<unsigned>(number); };
    const CUlaunchConfig shape{u(launch.grid.x),
                               u(launch.grid.y),
                               u(launch.grid.z),
                               u(launch.block.x),
                               u(launch.block.y),
                               u(launch.block.z),
                               u(launch.dynamicSharedBytes)};
    WD_TRY(driver.check(driver.cuLaunchKernelEx(&shape, function, arguments.data(), nullptr), "launch the kernel"));
    WD_TRY(driver.check(driver.cuCtxSynchronize(), "finish the kernel"));
    QList<QByteArray> buffers;
    for (const auto& [name, bytes, isBuffer] : std::as_const(launch.parameters)) {
        const CUdeviceptr address = addresses[buffers.size()];
        QByteArray& buffer = buffers.emplace_back(bytes);
        if (isBuffer)
            WD_TRY(driver.check(driver.cuMemcpyDtoH(buffer.data(), address, u(buffer.size())), "copy from the GPU"));
    }
    return buffers;
}

Result<> recordSuite(const QString& name, const QDir& folder, bool wantsValues) {
    const Suite suite = loadSuite(name);
    const Build build = buildSuite(suite);
    if (!build.ok())
        return fail(ErrorKind::Rejected, toString(describe(build.diagnostics)));

    const CudaDriver driver = WD_TRY(openCudaDriver());
    WD_TRY(driver.useGpu(0));
    std::array<char, 256> card{};
    WD_TRY(driver.check(driver.cuDeviceGetName(card.data(), card.size(), 0), "name the GPU"));
    CUmodule module = nullptr;
    WD_TRY(driver.check(driver.cuModuleLoadDataEx(&module, build.cubin.constData(), 0, nullptr, nullptr),
                        "load the module"));
    QByteArray answers = fill("Recorded on %1, assembled by %2.\n", card.data(), build.assembledBy).toUtf8();
    for (const Case& tested : suite.cases) {
        const Result<QList<QByteArray>> buffers = runOnGpu(driver, module, tested.launch);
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
