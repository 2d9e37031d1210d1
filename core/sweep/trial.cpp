#include "core/sweep/trial.h"

#include "core/arch/hardware_limits.h"
#include "core/arch/occupancy.h"
#include "core/base/demangle.h"

#include <QRegularExpression>

#include <algorithm>

namespace warpdesk {
namespace {

std::optional<double> occupancyWith(Dim3 block, const Resources& used, const Build& build, const LaunchSpec& launch) {
    const auto held = [](qint64 number) { return static_cast<int>(std::min<qint64>(number, 1 << 30)); };
    const auto occupancy = occupancyOf(
        build.assembledFor.value_or(Architecture()),
        {held(block.volume()), used.registers, used.sharedBytes + held(launch.dynamicSharedBytes), used.barriers});
    return occupancy ? std::optional(occupancy->fraction()) : std::nullopt;
}

QList<Dim3> possibleBlocks(const Tuning& directives, const LaunchSpec& launch) {
    if (const auto block = launch.block ? launch.block : directives.threadBound())
        return {*block};
    QList<Dim3> blocks;
    for (int threads = maxThreadsPerBlock; threads > 0; threads -= threadsPerWarp)
        blocks.append(Dim3{threads});
    return blocks;
}

void markFailed(Trial& trial, const Error& error) {
    trial.status = Trial::Status::Failed;
    trial.problem = error.message;
    trial.failure = error;
}

} // namespace

Error firstError(ErrorKind kind, const Diagnostics& diagnostics) {
    const Diagnostic* error = findError(diagnostics);
    return error != nullptr ? Error{kind, placedMessage(*error), error->hint}
                            : Error{kind, "It failed without a message."};
}

void takeBuild(Trial& trial, const DeviceBuild& built, const LaunchSpec& given) {
    const Build& build = *built.build;
    const auto shaped = withShapeWorkedOut(withCompiledShape(given, build), built.namesFor(given));
    const auto kernel = build.ok() ? kernelToLaunch(build, given.kernel)
                                   : tl::unexpected(firstError(*build.failure, build.diagnostics));
    if (!kernel || !shaped) {
        markFailed(trial, kernel ? shaped.error() : kernel.error());
        return;
    }
    const LaunchSpec& launch = *shaped;
    trial.status = Trial::Status::Compiled;
    trial.kernel = plainName(kernel->name);
    trial.resources = kernel->resources;
    trial.block = launch.block;
    if (!trial.resources)
        return;
    const Tuning& directives = kernel->tuning.applied;
    for (const Dim3 block : possibleBlocks(directives, launch))
        if (const auto occupancy = occupancyWith(block, *trial.resources, build, launch); occupancy > trial.occupancy) {
            trial.occupancy = occupancy;
            trial.block = block;
        }
    if (const auto bound = directives.threadBound(); bound && trial.block && trial.block->volume() > bound->volume())
        markFailed(trial, {ErrorKind::Rejected, fill("The block has %1 threads, and the kernel's bound is %2.",
                                                     trial.block->volume(), bound->volume())});
    else if (trial.occupancy == 0.0)
        markFailed(trial,
                   {ErrorKind::Rejected,
                    fill("A block of %1 with %2 registers and %3 of shared memory cannot launch on %4.", *trial.block,
                         trial.resources->registers, byteSize(trial.resources->sharedBytes + launch.dynamicSharedBytes),
                         *build.assembledFor)});
}

void leaveOutIfAsserted(Trial& trial, const Build& build) {
    static const QRegularExpression assertion("static.assert(ion)? failed");
    for (const Diagnostic& diagnostic : build.diagnostics)
        if (diagnostic.severity == Severity::Error && diagnostic.message.contains(assertion)) {
            trial.status = Trial::Status::LeftOut;
            trial.problem = placedMessage(diagnostic);
            return;
        }
}

void takeRun(Trial& trial, const Run& run, const LaunchSpec& launch) {
    trial.status = Trial::Status::Ran;
    trial.ranOn = run.place();
    trial.timing = run.timing;
    if (run.geometry)
        trial.block = run.geometry->block;
    if (run.geometry && trial.resources)
        trial.occupancy =
            occupancyWith(run.geometry->block, *trial.resources, *run.build, withCompiledShape(launch, *run.build));
    if (run.ok())
        return;
    markFailed(trial, firstError(*run.failure, run.diagnostics));
    if (const Diagnostic* error = findError(run.diagnostics); error != nullptr && error->code == "wrong-result")
        trial.status = Trial::Status::WrongOutput;
}

} // namespace warpdesk
