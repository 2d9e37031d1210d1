#include "core/runtime/runtime.h"

#include "core/runtime/error_names.h"

#include <csignal>
#include <cstdio>

#include <unistd.h>

namespace warpdesk::runtime {
namespace {

thread_local cudaError_t lastErrorOfThread = cudaSuccess;
Runtime* startedRuntime = nullptr;

QString siteMessageOf(const Allocation* allocation) {
    return allocation == nullptr ? QString() : allocation->isFreed ? "It was freed here." : "It was allocated here.";
}

/// The program is about to end, so it does not matter that little of this is safe in a handler.
void reportCrash(int, siginfo_t* signal, void*) {
    constexpr unsigned patienceSeconds = 2;
    ::alarm(patienceSeconds);
    const Allocation* allocation = startedRuntime->allocations.near(addressOf(signal->si_addr));
    HostFinding finding{.code = "crash",
                        .message = "The program crashed here.",
                        .site = ProgramReporter::callStack(),
                        .otherMessage = siteMessageOf(allocation),
                        .otherSite = allocation != nullptr ? allocation->site : CallStack()};
    if (allocation != nullptr && allocation->kind < Allocation::Kind::Managed) {
        finding.message = "Host code accesses device memory, which it cannot reach.";
        finding.hint = "Copy it with cudaMemcpy, or use cudaMallocManaged.";
    } else if (allocation != nullptr) {
        finding.message = allocation->isFreed ? "Host code accesses memory that was freed."
                                              : "Host code accesses memory outside an allocation.";
    }
    startedRuntime->reporter.report(finding);
    ::raise(SIGSEGV);
}

[[gnu::destructor]] void finishRuntime() {
    if (startedRuntime != nullptr)
        startedRuntime->finish();
}

} // namespace

Runtime::Runtime() : process_(::getpid()) {
    startedRuntime = this;
    struct sigaction action{};
    // A sanitizer has its own.
    if (::sigaction(SIGSEGV, nullptr, &action) != 0 || action.sa_handler != SIG_DFL)
        return;
    action.sa_sigaction = reportCrash;
    action.sa_flags = static_cast<int>(SA_SIGINFO | SA_RESETHAND);
    ::sigaction(SIGSEGV, &action, nullptr);
}

Runtime& Runtime::instance() {
    static Runtime runtime;
    return runtime;
}

cudaError_t Runtime::refuse(cudaError_t error, const QString& code, const QString& why, const Allocation* allocation) {
    isRefused_ = true;
    reporter.report({.code = code,
                     .message = fill("%1 %2", currentCall_, why),
                     .site = ProgramReporter::callStack(),
                     .otherMessage = siteMessageOf(allocation),
                     .otherSite = allocation != nullptr ? allocation->site : CallStack()});
    return error;
}

cudaError_t Runtime::refuseUnsupported(const QString& what) {
    return refuse(
        cudaErrorNotSupported, "unsupported-call",
        fill("%1is not emulated. Run this program on a GPU.", what.isEmpty() ? what : fill("with %1 ", what)));
}

cudaError_t Runtime::explain(cudaError_t error, const Error& reason) {
    reason_ = reason;
    return error;
}

cudaError_t Runtime::remember(cudaError_t error) {
    constexpr qsizetype mostUnseen = 100;
    const Error reason = std::exchange(reason_, std::nullopt).value_or(Error());
    const bool hasFinding = std::exchange(isRefused_, false) || hasFaulted();
    if (error == cudaSuccess || error == cudaErrorNotReady)
        return error;
    lastErrorOfThread = error;
    const bool isChevronLaunch = std::string_view(currentCall_) == "A launch";
    if (!hasFinding && unseenErrors_.size() < mostUnseen)
        unseenErrors_.append(
            {.code = "unchecked-error",
             .message = fill("%1 failed with %2, and the program never looked. %3", currentCall_, errorName(error),
                             reason.message)
                            .trimmed(),
             .hint = fill("%1 Check %2.", reason.remedy,
                          isChevronLaunch ? "cudaGetLastError() after a launch" : "what each call returns")
                         .trimmed(),
             .site = ProgramReporter::callStack(),
             .onlyIfResultIsDropped = isChevronLaunch ? "" : currentCall_});
    return error;
}

cudaError_t Runtime::lastError(bool resets) {
    const std::scoped_lock lock(mutex);
    if (lastErrorOfThread != cudaSuccess)
        unseenErrors_.clear();
    const cudaError_t error = resets ? std::exchange(lastErrorOfThread, cudaSuccess) : lastErrorOfThread;
    return stickyError_ != cudaSuccess ? stickyError_ : error;
}

void Runtime::addKernelOutput(const QByteArray& text) {
    constexpr qsizetype mostHeld = 1 << 20;
    if (kernelOutput_.append(text).size() > mostHeld)
        std::fputs(std::exchange(kernelOutput_, {}).constData(), stdout);
}

cudaError_t Runtime::synchronize() {
    if (!kernelOutput_.isEmpty())
        std::fputs(std::exchange(kernelOutput_, {}).constData(), stdout);
    return stickyError_ = pendingFault_;
}

void Runtime::reset() {
    const std::scoped_lock lock(mutex);
    synchronize();
    streams.order.awaitAllOnHost();
    allocations.releaseAll();
    modules.unloadAll();
    memory.releaseHeap();
    memory.textures.clear();
    pendingFault_ = stickyError_ = lastErrorOfThread = cudaSuccess;
}

qint64 Runtime::idOf(ProgramModule& module) {
    if (module.id == 0) {
        module.id = reporter.nextId();
        reporter.send({.module = ModuleEvent{module.id, module.code.ptx}});
    }
    return module.id;
}

void Runtime::sendProfiles() {
    reporter.flush();
    for (ProgramModule& module : modules.all()) {
        if (module.unsentProfile.isEmpty())
            continue;
        const ProfileEvent profile{idOf(module), std::exchange(module.unsentProfile, {}).values()};
        reporter.send({.profile = profile});
    }
}

void Runtime::finish() {
    // A forked child has a copy of all this, and another thread may be in the middle of a launch.
    const std::unique_lock lock(mutex, std::try_to_lock);
    if (::getpid() != process_ || !lock)
        return;
    synchronize();
    sendProfiles();
    // After a fault, nothing can be freed.
    for (const HostFinding& finding : hasFaulted() ? unseenErrors_ : unseenErrors_ + allocations.leaks())
        reporter.report(finding);
}

void Runtime::touch(emulator::Footprint footprint, const QString& what, const CallStack& site) {
    const auto race = reporter.settings().checks == Checks::All ? streams.order.touch(std::move(footprint), what, site)
                                                                : std::nullopt;
    if (!race)
        return;
    const Allocation* allocation = allocations.at(race->address);
    reporter.report(
        {.code = "data-race",
         .message = fill("Data race between streams. %1 %2 %3, which %4 %5 in another stream, and nothing "
                         "orders the two.",
                         what, race->writes ? "writes" : "reads",
                         allocation != nullptr ? fill("byte %1 of an allocation", race->address - allocation->address)
                                               : "a variable",
                         race->earlier, race->earlierWrites ? "writes" : "reads"),
         .hint = "Use one stream for both, or record an event after the first and call cudaStreamWaitEvent.",
         .site = site,
         .otherMessage = "Here is the earlier one.",
         .otherSite = race->earlierSite});
}

std::optional<std::byte*> Runtime::locate(const void* pointer, quint64 bytes, bool mustBeOnDevice) {
    const quint64 address = addressOf(pointer);
    const std::span<std::byte> place = memory.bytesAt(address);
    if (!place.empty() && place.size() >= bytes)
        return place.data();
    const Allocation* allocation = allocations.near(address);
    if (allocation != nullptr && allocation->isFreed)
        refuse(cudaErrorInvalidValue, "use-after-free", "is given memory that was freed.", allocation);
    else if (allocation != nullptr)
        refuse(cudaErrorInvalidValue, "out-of-bounds",
               fill("takes %1 bytes from byte %2 of an allocation that has %3.", bytes,
                    static_cast<qint64>(address - allocation->address), allocation->bytes),
               allocation);
    else if (!place.empty())
        refuse(cudaErrorInvalidValue, "out-of-bounds",
               fill("takes %1 bytes of a variable that has %2 from there.", bytes, place.size()));
    else if (pointer == nullptr)
        refuse(cudaErrorInvalidValue, "invalid-pointer", "is given a null pointer.");
    else if (mustBeOnDevice)
        refuse(cudaErrorInvalidValue, "host-pointer",
               "is given a host pointer where it needs device memory. Check the order of the pointers, and the "
               "direction.");
    else
        return pointerAt<std::byte*>(address);
    return std::nullopt;
}

} // namespace warpdesk::runtime
