#include "core/native/launch_service.h"

#include "core/counters/ncu.h"
#include "core/os/host_memory.h"
#include "core/worker/frames.h"

#include <QFile>
#include <QSet>

namespace warpdesk::native {
namespace {

bool isSameImage(const ModuleImage& one, const ModuleImage& other) {
    return one.bytes == other.bytes && one.jit == other.jit && toCbor(one.openCl) == toCbor(other.openCl);
}

} // namespace

LaunchService::LaunchService(WorkerServer& server, DeviceService& devices) : server_(server), devices_(devices) {
    server.answer<LoadCall>([this](const LoadCall& call) { return load(call); });
    server.answer<StoreCall>(
        [this](const StoreCall& call) { return StoreCall::Reply{inputs_[call.key].append(call.bytes).size()}; });
    server.answer<LaunchCall>([this](const LaunchCall& call) { return launch(call); });
    server.answer<CountersCall>([this](const CountersCall& call) { return count(call); });
    server.answer<FetchCall>([this](const FetchCall& call) { return fetch(call); });
    server.answer<DebugStartCall>([this](const DebugStartCall& call) { return startDebugging(call); });
    server.answer<DebugMoveCall>(
        [this](const DebugMoveCall& call) { return debugger().and_then([&](auto* one) { return one->move(call); }); });
    server.answer<DebugHistoryCall>([this](const DebugHistoryCall& call) {
        return debugger().and_then([&](auto* one) { return one->history(call); });
    });
    server.answer<DebugTraceCall>([this](const DebugTraceCall& call) {
        return debugger().and_then([&](auto* one) { return one->trace(call); });
    });
}

Result<> LaunchService::loadSteps(const LoadCall& call, LoadReport& report) {
    QElapsedTimer clock;
    clock.start();
    device_ = WD_TRY(devices_.open(call.device, call.ordinal));
    report.stepSeconds.append(secondsOf(clock));

    clock.start();
    server_.report({"Loading the kernel"});
    report.isReused = module_ && isSameImage(call.image, loaded_.image);
    if (!report.isReused) {
        module_.reset();
        module_ = WD_TRY(device_->load(call.image));
    }
    loaded_ = call;
    std::unique_ptr<DeviceKernel> kernel = WD_TRY(module_->kernel(call.kernel.symbol));
    report.facts = WD_TRY(kernel->describe(call.kernel));
    report.stepSeconds.append(secondsOf(clock));
    report.facts.freeHostBytes = freeHostBytes();
    kernel_ = std::move(kernel);
    return {};
}

LoadReport LaunchService::load(const LoadCall& call) {
    endDebugging();
    results_.clear();
    kernel_.reset();
    LoadReport report;
    if (const Result<> loaded = loadSteps(call, report); !loaded)
        report.failure = loaded.error();
    return report;
}

Result<QList<QByteArray>> LaunchService::inputsFor(const LaunchCall& call) {
    constexpr qint64 mostKeptBytes = qint64{1} << 30;
    QSet<QString> wanted;
    for (const Argument& argument : call.arguments)
        wanted.insert(inputKey(argument.buffer));
    inputs_.removeIf([&](const auto& input) { return !wanted.contains(input.key()); });

    qint64 total = 0;
    const auto contentsOf = [&](const Argument& argument) -> Result<QByteArray> {
        if (argument.kind != Argument::Kind::Buffer)
            return argument.bytes;
        QByteArray& bytes = inputs_[inputKey(argument.buffer)];
        if (bytes.isEmpty())
            bytes = argument.contents();
        if (bytes.size() != argument.buffer.count * sizeOf(argument.buffer.type))
            return fail(ErrorKind::ToolFailed, fill("The worker does not have all of %1.", argument.name),
                        "Run it again.");
        total += bytes.size();
        return bytes;
    };
    server_.report({"Filling the buffers"});
    QList<QByteArray> inputs;
    for (const Argument& argument : call.arguments)
        inputs.append(WD_TRY(contentsOf(argument)));
    if (total > mostKeptBytes)
        inputs_.clear();
    return inputs;
}

void LaunchService::holdBackLargeResults(const LaunchCall& call, QList<BufferResult>& buffers) {
    qint64 room = transferPieceBytes;
    for (int index = 0; index < buffers.size(); ++index) {
        BufferResult& buffer = buffers[index];
        if (!buffer.isChanged)
            continue;
        buffer.fingerprint = fingerprintOf(buffer.bytes);
        if (call.knows(index, buffer.fingerprint))
            buffer.bytes.clear();
        else if (buffer.bytes.size() > room)
            results_.insert(index, std::exchange(buffer.bytes, {}));
        room -= buffer.bytes.size();
    }
}

Result<LaunchReport> LaunchService::launch(const LaunchCall& call) {
    if (!kernel_)
        return fail(ErrorKind::ToolFailed, "The worker ended between loading the kernel and launching it.",
                    "Run it again.");
    LaunchReport report;
    const Result<> ran = launchGuarded(
        {*device_, *module_, *kernel_, loaded_.image.variables}, call, WD_TRY(inputsFor(call)),
        [this](const Progress& progress) { server_.report(progress); }, report);
    if (!ran) {
        report.failure = ran.error();
        report.buffers.clear();
    }
    holdBackLargeResults(call, report.buffers);
    return report;
}

/// A profiler must be in a process from its start, so a second worker is told all that this one was.
Result<CountersCall::Reply> LaunchService::count(const CountersCall& call) const {
    QList<QByteArray> frames;
    const auto send = [&]<typename Call>(const Call& request) {
        frames.append(requestFrame(Call::call, toCbor(request)));
    };
    send(loaded_);
    QSet<QString> stored;
    for (const Argument& argument : call.launch.arguments)
        if (argument.kind == Argument::Kind::Buffer && argument.buffer.fill == BufferSpec::Fill::File &&
            argument.bytes.isEmpty())
            stored.insert(inputKey(argument.buffer));
    for (const QString& key : std::as_const(stored))
        for (qint64 offset = 0; offset < inputs_[key].size(); offset += transferPieceBytes)
            send(StoreCall{key, inputs_[key].mid(offset, transferPieceBytes)});
    send(call.launch);
    frames.append(requestFrame(endCall, {}));
    return profileWorker(QFile::symLinkTarget("/proc/self/exe"), frames);
}

QByteArray LaunchService::fetch(const FetchCall& call) {
    const QByteArray whole = results_.value(call.argument);
    if (call.offset + transferPieceBytes >= whole.size())
        results_.remove(call.argument);
    return whole.mid(call.offset, transferPieceBytes);
}

Result<DebugStartCall::Reply> LaunchService::startDebugging(const DebugStartCall& call) {
    if (!kernel_)
        return fail(ErrorKind::ToolFailed, "The worker ended after loading the kernel.", "Start again.");
    endDebugging();
    debuggedBuffers_ = WD_TRY(setUpLaunch({*device_, *module_, *kernel_}, call.launch, WD_TRY(inputsFor(call.launch))));
    QList<DebugArray> buffers;
    for (const Argument& argument : call.launch.arguments)
        if (argument.kind == Argument::Kind::Buffer)
            buffers.append({argument.name, argument.buffer.type, argument.shape});
    debugger_ = WD_TRY(kernel_->debug(
        {buffers, call.ownFiles, timeoutOf(call.launch.shape), [this] { return server_.isCancelled(); }}));
    return debugger_->describe();
}

void LaunchService::endDebugging() {
    debugger_.reset();
    debuggedBuffers_.clear();
}

Result<emulator::Debugger*> LaunchService::debugger() const {
    if (!debugger_)
        return fail(ErrorKind::ToolFailed, "The debugger's worker has ended.", "Start again.");
    return debugger_.get();
}

} // namespace warpdesk::native
