#include "core/runtime/launch_findings.h"

#include <QtEndian>

#include <sys/mman.h>

namespace warpdesk::runtime {
namespace {

bool isHostMemory(quint64 address) {
    constexpr quint64 pageBytes = 4096;
    unsigned char isResident = 0;
    return ::mincore(pointerAt(address - address % pageBytes), 1, &isResident) == 0;
}

KernelFinding withAllocation(const Runtime& runtime, const Finding& finding, const emulator::Execution& execution) {
    KernelFinding placed{finding};
    VariablePlace& memory = placed.finding.memory;
    const auto address = static_cast<quint64>(memory.address);
    if (memory.space != "global" || memory.isNull || memory.isIdentifier)
        return placed;
    const Allocation* allocation = runtime.allocations.near(address);
    if (allocation == nullptr) {
        if (finding.kind == Finding::Kind::OutOfBounds && isHostMemory(address)) {
            placed.finding.code = "host-pointer";
            placed.finding.kind = Finding::Kind::HostMemory;
        }
        return placed;
    }
    placed.memorySite = allocation->site;
    if (allocation->isFreed) {
        placed.finding.code = "use-after-free";
        placed.finding.kind = Finding::Kind::FreedMemory;
    }
    for (int index = 0; index < execution.parameters.size() && !placed.parameter; ++index)
        if (const QByteArray& bytes = execution.parameters[index].bytes;
            bytes.size() == 8 && qFromUnaligned<quint64>(bytes.constData()) == allocation->address)
            placed.parameter = index;
    return placed;
}

bool mayWaitForHost(const Finding& finding) {
    return finding.kind == Finding::Kind::Deadlock && finding.waits.value(0).kind == ThreadWait::Kind::Loop;
}

cudaError_t errorOfGpu(const Finding& finding) {
    using enum Finding::Kind;
    const VariablePlace& memory = finding.memory;
    const qint64 slack = memory.space == "global" ? qint64{2} << 20 : qint64{64} << 10;
    const qint64 unit = std::max(memory.elementBytes, 1);
    const bool isFar =
        memory.variable.isEmpty() || memory.index * unit < -slack || (memory.index - memory.size) * unit > slack;
    switch (finding.kind) {
    case OutOfBounds: return isFar ? cudaErrorIllegalAddress : cudaSuccess;
    case HostMemory:
    case FreedMemory: return cudaErrorIllegalAddress;
    case Misaligned: return cudaErrorMisalignedAddress;
    case Assertion: return cudaErrorAssert;
    default: return finding.code == "unsupported-instruction" ? cudaErrorNotSupported : cudaSuccess;
    }
}

} // namespace

cudaError_t reportFindings(Runtime& runtime, ProgramModule& module, const LaunchEvent& launch,
                           const emulator::Execution& execution, const emulator::Outcome& outcome) {
    QList<KernelFinding> unsent;
    cudaError_t fault = cudaSuccess;
    for (const Finding& finding : outcome.findings) {
        const KernelFinding placed = withAllocation(runtime, finding, execution);
        fault = fault != cudaSuccess ? fault : errorOfGpu(placed.finding);
        if (!module.sentFindings.contains({placed.finding.code, finding.ptxLine}))
            unsent.append(placed);
    }
    for (const KernelFinding& placed : std::as_const(unsent))
        module.sentFindings.insert({placed.finding.code, placed.finding.ptxLine});
    if (!unsent.isEmpty())
        runtime.reporter.send({.findings = FindingsEvent{runtime.idOf(module), launch, unsent}});
    if (std::ranges::any_of(outcome.findings, mayWaitForHost))
        runtime.reporter.report({.severity = Severity::Note,
                                 .code = "host-wait",
                                 .message = "On the emulator, host code goes on only once a kernel has ended.",
                                 .hint = "If this one waits for the host or for a later launch, run it on a GPU.",
                                 .site = launch.site});
    return fault == cudaSuccess && !outcome.isComplete ? cudaErrorLaunchFailure : fault;
}

} // namespace warpdesk::runtime
