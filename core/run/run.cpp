#include "core/run/run.h"

#include "core/run/replay.h"

#include <algorithm>

namespace warpdesk {
namespace {

Run refusedRun(const RunRequest& request, const BuildContext& context, const Error& error) {
    return {.host = context.environment.hostName(),
            .diagnostics = {toDiagnostic(error, request.build.path)},
            .failure = error.kind};
}

} // namespace

void Run::fail(const Error& error) {
    failure = error.kind;
    diagnostics.append(toDiagnostic(error, build ? build->file : QString()));
}

void Run::addVerification(const RunBuffer& buffer, const QString& against, const Result<Comparison>& comparison) {
    if (comparison)
        verifications.append({buffer.argument, against, *comparison, buffer.name, buffer.number});
    if (comparison && comparison->matches())
        return;
    failure = failure.value_or(ErrorKind::Rejected);
    diagnostics.append({.message = fill("%1 (argument %2) does not match %3: %4", buffer.name, buffer.number, against,
                                        comparison ? toString(*comparison) : comparison.error().message),
                        .file = build ? build->file : QString(),
                        .code = "wrong-result",
                        .brief = comparison ? fill("%1 differs from %2 in %3 of %4", buffer.name, against,
                                                   comparison->mismatches, counted(comparison->count, "element"))
                                            : QString()});
}

QString Run::place() const {
    const QString id = device ? device->id() : QString();
    return host.isEmpty() ? id : fill("%1 on %2", id, host);
}

BoundBuild buildAndBind(const RunRequest& request, const BuildContext& context) {
    const auto device = findDevice(request.build.options.device, languageOf(request.build.path), context.environment);
    if (!device)
        return {refusedRun(request, context, device.error())};
    if (context.onProgress)
        context.onProgress({"Building for " + device->id()});
    DeviceBuild built = buildFor(*device, request.build, context);
    if (request.usesRecordedCode) {
        const auto recorded = readCapture(request.launch.capture).and_then([&](const Capture& capture) {
            return withRecordedCode(built, capture, context.environment);
        });
        if (!recorded)
            return {refusedRun(request, context, recorded.error())};
        built = *recorded;
    }
    BoundBuild ready{runOf(built, context), built};
    ready.run.log = built.build->log + ready.run.log;
    if (!ready.run.ok())
        return ready;
    auto bound =
        signatureFor(built, request.launch.kernel, context, ready.run.log).and_then([&](const Signature& signature) {
            return bindArguments(built, signature, request.launch, request.folder);
        });
    for (const QString& number : request.wantedBuffers)
        if (const auto index = bound ? bufferNumbered(number, bound->arguments) : 0; !index)
            bound = tl::unexpected(index.error());
    if (bound)
        ready.bound = std::move(*bound);
    else
        ready.run.fail(bound.error());
    return ready;
}

Run runKernel(const RunRequest& request, const BuildContext& context) {
    const BoundBuild ready = buildAndBind(request, context);
    if (!ready.run.ok())
        return ready.run;
    Run run = runBuild(
        ready.built, request.launch, ready.bound,
        {.timed = request.isTimed ? RunMode::Timed::Fully : RunMode::Timed::No, .wantsCounters = request.wantsCounters},
        context);
    run.log = ready.run.log + run.log;
    return run;
}

void verifyAgainst(const Run& reference, const QString& referenceName, const Tolerance& tolerance, Run& run) {
    for (const RunBuffer& buffer : std::as_const(run.buffers)) {
        const auto other = std::ranges::find(reference.buffers, buffer.number, &RunBuffer::number);
        run.addVerification(buffer, referenceName,
                            other != reference.buffers.end()
                                ? compare(buffer.array, other->array, tolerance, other->summary.nanCount)
                                : fail(ErrorKind::BadInput, "It has no such buffer."));
    }
}

std::optional<SpeedUp> speedUp(const Run& run, const Run& reference) {
    if (!run.timing || !reference.timing)
        return std::nullopt;
    return SpeedUp{reference.timing->kernel.median / run.timing->kernel.median,
                   reference.timing->secondsWithTransfers() / run.timing->secondsWithTransfers()};
}

const Run* timingReference(const QList<Run>& runs) {
    const auto found = std::ranges::find_if(runs, [](const Run& run) { return run.ok() && run.timing; });
    return found != runs.end() ? &*found : nullptr;
}

QList<Run> runEverywhere(const RunRequest& request, const QList<BuildContext>& contexts) {
    QList<Run> runs;
    for (const BuildContext& context : contexts) {
        QList<std::optional<DeviceId>> ids;
        for (const RunDevice& device : devicesFor(languageOf(request.build.path), context.environment))
            ids.append(device.identity());
        // With no device at all, the default one's run says why.
        if (ids.isEmpty())
            ids.append(std::nullopt);
        for (const std::optional<DeviceId>& id : std::as_const(ids)) {
            RunRequest one = request;
            one.build.options.device = id;
            Run run = runKernel(one, context);
            if (const auto first = std::ranges::find_if(runs, &Run::ok); first != runs.end())
                verifyAgainst(*first, first->place(), request.launch.tolerance, run);
            runs.append(run);
            if (context.stop.stop_requested())
                return runs;
        }
    }
    return runs;
}

} // namespace warpdesk
