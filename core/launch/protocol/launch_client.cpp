#include "core/launch/protocol/launch_client.h"

#include "core/launch/protocol/device_client.h"

#include <algorithm>
#include <cmath>

namespace warpdesk {
namespace {

tl::unexpected<Error> unfitAnswer(const QString& what) {
    return fail(ErrorKind::ToolFailed, fill("The worker's answer does not fit the launch: %1.", what),
                "Use the warpdesk-worker that came with this Warpdesk.");
}

bool isPositive(const Dim3& dim) {
    return dim.x > 0 && dim.y > 0 && dim.z > 0;
}

bool isPlausible(const KernelFacts& facts) {
    return facts.preferredThreads > 0 && facts.hostCopies > 0 && isPositive(facts.maxBlock) &&
           isPositive(facts.maxGrid) && isPositive(facts.requiredBlock.value_or(Dim3()));
}

bool isPlausible(const Timing& timing) {
    return timing.kernel.samples > 0 && timing.kernel.median > 0 && std::isfinite(timing.secondsWithTransfers());
}

} // namespace

LaunchClient::LaunchClient(WorkerPool& workers, DeviceKind device, int ordinal, RunLimits limits)
    : device_(device), ordinal_(ordinal), limits_(std::move(limits)),
      worker_(workers.lease(deviceId(device, ordinal))) {}

void LaunchClient::report(const QString& activity, qint64 done, qint64 all) const {
    if (limits_.onProgress)
        limits_.onProgress({activity, static_cast<double>(done) / static_cast<double>(all)});
}

Result<LoadReport> LaunchClient::load(LoadCall call) {
    call.device = device_;
    call.ordinal = ordinal_;
    const LoadReport report = WD_TRY(worker_->call(call, limits_));
    kernelMayCrashWorker_ = report.facts.mayCrashWorker;
    if (report.failure)
        worker_->restart();
    else if (!isPlausible(report.facts))
        return unfitAnswer("the device's limits are not numbers above zero");
    return report;
}

Result<> LaunchClient::store(Argument& argument) {
    constexpr qint64 inlineBytes = qint64{128} << 10;
    if (argument.kind != Argument::Kind::Buffer || argument.buffer.fill != BufferSpec::Fill::File)
        return {};
    argument.buffer.detail = toString(fingerprintOf(argument.bytes));
    if (argument.bytes.size() <= inlineBytes)
        return {};
    const QByteArray bytes = std::exchange(argument.bytes, {});
    StoreCall call{inputKey(argument.buffer)};
    for (qint64 held = WD_TRY(worker_->call(call, limits_)).heldBytes; held != bytes.size();) {
        if (held < 0 || held > bytes.size())
            return unfitAnswer(fill("it holds more of %1 than there is", argument.name));
        report("Sending " + argument.name, held, bytes.size());
        call.bytes = bytes.mid(held, transferPieceBytes);
        held += call.bytes.size();
        if (WD_TRY(worker_->call(call, limits_)).heldBytes != held)
            return unfitAnswer(fill("it lost a part of %1", argument.name));
    }
    return {};
}

Result<> LaunchClient::fetch(int argument, qint64 size, QByteArray& bytes) {
    bytes.reserve(size);
    while (bytes.size() < size) {
        report("Fetching the results", bytes.size(), size);
        const QByteArray piece = WD_TRY(worker_->call(FetchCall{argument, bytes.size()}, limits_));
        if (piece.isEmpty())
            break;
        bytes += piece;
    }
    if (bytes.size() != size)
        return unfitAnswer(fill("argument %1 came back with %2 bytes, not %3", argument, bytes.size(), size));
    return {};
}

Result<LaunchReport> LaunchClient::exchange(const LaunchCall& call) {
    constexpr int longRuns = 3;
    bool hasStarted = false;
    RunLimits limits = withTimeForKernel(limits_, call.shape, longRuns);
    limits.onProgress = [&](const Progress& progress) {
        hasStarted |= progress.activity == LaunchCall::running;
        if (limits_.onProgress)
            limits_.onProgress(progress);
    };
    auto report = worker_->call(call, limits);
    if (!report && hasStarted && kernelMayCrashWorker_ && report.error().kind == ErrorKind::ToolFailed)
        return LaunchReport{.failure = Error{ErrorKind::Rejected, report.error().message,
                                             "It most likely used an illegal address. Check its indices against the "
                                             "buffers' lengths."}};
    return report;
}

Result<DebugStartCall::Reply> LaunchClient::startDebugging(DebugStartCall call) {
    for (Argument& argument : call.launch.arguments)
        WD_TRY(store(argument));
    // One move may play the run twice.
    limits_ = withTimeForKernel(limits_, call.launch.shape, 2);
    return worker_->call(call, limits_);
}

Result<CountersCall::Reply> LaunchClient::count(LaunchCall call) {
    // Nsight Compute repeats the kernel for each set of counters.
    constexpr int passes = 50;
    for (Argument& argument : call.arguments)
        WD_TRY(store(argument));
    call.timing.reset();
    return worker_->call(CountersCall{call}, withTimeForKernel(limits_, call.shape, passes));
}

Result<LaunchReport> LaunchClient::launch(LaunchCall call) {
    QList<qint64> sizes;
    for (Argument& argument : call.arguments) {
        sizes.append(argument.kind == Argument::Kind::Buffer ? argument.size() : 0);
        WD_TRY(store(argument));
    }

    LaunchReport report = WD_TRY(exchange(call));
    if (report.failure) {
        // After a fault every later call in that process fails too, and a kernel past its time-out is still running.
        worker_->restart();
        report.buffers.clear();
        return report;
    }
    const bool endedEarly =
        report.buffers.isEmpty() && !std::ranges::all_of(report.kernel.findings, std::identity(), &Finding::isWarning);
    if (!endedEarly && report.buffers.size() != sizes.size())
        return unfitAnswer(
            fill("it has %1 for %2", counted(report.buffers.size(), "result"), counted(sizes.size(), "argument")));
    if (report.timing && !isPlausible(*report.timing))
        return unfitAnswer("its times are not numbers above zero");
    for (int index = 0; index < report.buffers.size(); ++index)
        if (BufferResult& buffer = report.buffers[index]; buffer.isChanged && !call.knows(index, buffer.fingerprint))
            WD_TRY(fetch(index, sizes[index], buffer.bytes));
    return report;
}

} // namespace warpdesk
