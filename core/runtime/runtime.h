#pragma once

#include "core/runtime/allocations.h"
#include "core/runtime/modules.h"
#include "core/runtime/streams.h"

#include <mutex>

/// The library that stands in for CUDA's runtime in the user's program, and launches on the emulator. All work is done
/// at once, in the order of the calls, which is one of the orders that streams allow.
namespace warpdesk::runtime {

class Runtime {
public:
    [[nodiscard]] static Runtime& instance();

    /// Runs one call of the API, unless a kernel has faulted, and remembers its error.
    template <typename Body>
    static cudaError_t call(const char* name, const Body& body) {
        Runtime& runtime = instance();
        const std::scoped_lock lock(runtime.mutex);
        runtime.currentCall_ = name;
        return runtime.remember(runtime.stickyError_ != cudaSuccess ? runtime.stickyError_ : body(runtime));
    }

    [[nodiscard]] const char* currentCall() const { return currentCall_; }
    /// Few, so that a persistent kernel makes several rounds; but enough for the largest cluster.
    [[nodiscard]] int multiprocessors() const { return reporter.settings().architecture.number >= 90 ? 16 : 4; }
    /// Reports that the current call is at fault, and returns `error`. `allocation` is the one that it misuses.
    cudaError_t refuse(cudaError_t error, const QString& code, const QString& why,
                       const Allocation* allocation = nullptr);
    cudaError_t refuseUnsupported(const QString& what);
    /// Gives the reason for the error that the current call is about to return. It is told if nobody looks at that.
    cudaError_t explain(cudaError_t error, const Error& reason);
    /// Sticky errors stay.
    cudaError_t lastError(bool resets);

    /// As on a GPU, it shows when the program next waits for the device, and then stays.
    void noteFault(cudaError_t error) { pendingFault_ = error; }
    [[nodiscard]] bool hasFaulted() const { return pendingFault_ != cudaSuccess; }
    void addKernelOutput(const QByteArray& text);
    cudaError_t synchronize();
    void reset();
    /// At the program's end.
    void finish();
    void sendProfiles();
    /// Sends Warpdesk the module's PTX, if it does not have that yet.
    [[nodiscard]] qint64 idOf(ProgramModule& module);

    /// Reports it if the work under way races with that of another stream.
    void touch(emulator::Footprint footprint, const QString& what, const CallStack& site);

    /// Where the bytes of a copy lie. Empty, with a finding, unless they are inside an allocation or of the host.
    [[nodiscard]] std::optional<std::byte*> locate(const void* pointer, quint64 bytes, bool mustBeOnDevice);

    std::recursive_mutex mutex;
    ProgramReporter reporter;
    emulator::AddressSpace memory{64, emulator::AddressSpace::Host::Program};
    Allocations allocations{memory};
    Modules modules{memory, reporter.settings().architecture};
    Streams streams;

private:
    Runtime();
    cudaError_t remember(cudaError_t error);

    int process_;
    const char* currentCall_ = "";
    cudaError_t pendingFault_ = cudaSuccess;
    cudaError_t stickyError_ = cudaSuccess;
    bool isRefused_ = false;
    std::optional<Error> reason_;
    QList<HostFinding> unseenErrors_;
    QByteArray kernelOutput_;
};

} // namespace warpdesk::runtime

/// Begins a function of the API, which also gets the names that `--default-stream per-thread` has for it.
#define WD_CUDA_API(name, ...)                                                                                         \
    extern "C" cudaError_t name(__VA_ARGS__);                                                                          \
    extern "C" [[gnu::alias(#name)]] cudaError_t name##_ptsz(__VA_ARGS__);                                             \
    extern "C" [[gnu::alias(#name)]] cudaError_t name##_ptds(__VA_ARGS__);                                             \
    cudaError_t name(__VA_ARGS__)

/// A function of the API whose wish, such as a hint for a cache, changes nothing on the emulator.
#define WD_CUDA_HINT(name)                                                                                             \
    WD_CUDA_API(name, void) {                                                                                          \
        return ::warpdesk::runtime::Runtime::call(#name, [](auto&) { return cudaSuccess; });                           \
    }
