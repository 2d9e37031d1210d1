#pragma once

#include "core/compile/assembler/jit_call.h"
#include "core/compile/opencl/opencl_call.h"
#include "core/launch/protocol/device_kind.h"
#include "core/launch/protocol/finding.h"
#include "core/launch/protocol/profile.h"
#include "core/launch/spec/launch_spec.h"

/// What every device answers, be it CUDA's, OpenCL's or the emulator, here or on a remote: allocate, copy, load and
/// launch. Allocations and modules outlive a launch, and are known by their handles. DeviceClient makes these calls.
namespace warpdesk {

/// Bytes travel in pieces of this size, since a frame is limited and a stop is only heard between frames.
constexpr qint64 transferPieceBytes = qint64{16} << 20;

/// A worker never gives one number twice.
enum class MemoryHandle : qint64 {};
enum class ModuleHandle : qint64 {};

struct MemoryPlace {
    MemoryHandle memory{};
    qint64 offset = 0;
    WD_FIELDS(memory, offset)
};

/// An allocation, or a variable of a module.
struct Allocation {
    MemoryHandle memory{};
    qint64 size = 0;
    /// What a pointer to its start holds, to be stored in a struct or a buffer. OpenCL does not tell.
    std::optional<qint64> address;
    WD_FIELDS(memory, size, address)

    [[nodiscard]] MemoryPlace at(qint64 offset) const { return {memory, offset}; }
};

/// The code of a module, in the form that its device takes.
struct ModuleImage {
    QByteArray bytes; ///< A cubin or PTX.
    JitOptions jit;
    OpenClBuildCall openCl; ///< In place of those two.
    QStringList variables;  ///< Those whose first values a GPU keeps a copy of, so that they can be restored.
    WD_FIELDS(bytes, jit, openCl, variables)
};

/// A kernel, and what the device must know to choose a block for it.
struct KernelQuery {
    QString symbol;
    qint64 dynamicSharedBytes = 0;
    std::optional<int> requiredThreads;
    WD_FIELDS(symbol, dynamicSharedBytes, requiredThreads)
};

/// What a device allows a loaded kernel, and what it would choose.
struct KernelFacts {
    int deviceMaxThreads = 0; ///< Per block, as is the next.
    int kernelMaxThreads = 0;
    int registers = 0; ///< Per thread; 0 where unknown.
    Dim3 maxBlock;
    Dim3 maxGrid;
    std::optional<Dim3> requiredBlock; ///< OpenCL's reqd_work_group_size.
    int preferredThreads = 0;
    std::optional<int> minGridSize; ///< The fewest such blocks that fill the device.
    bool hasClusters = false;
    qint64 staticSharedBytes = 0;
    qint64 maxSharedBytes = 0; ///< Static and dynamic, with the opt-in raised.
    qint64 freeBytes = 0;
    qint64 maxBufferBytes = 0;
    qint64 freeHostBytes = 0; ///< On the worker's machine.
    int hostCopies = 1;       ///< How many copies of each buffer a launch holds there.
    bool mayCrashWorker =
        false; ///< The kernel may run inside the worker, with nothing between it and the worker's memory.
    WD_FIELDS(deviceMaxThreads, kernelMaxThreads, registers, maxBlock, maxGrid, requiredBlock, preferredThreads,
              minGridSize, hasClusters, staticSharedBytes, maxSharedBytes, freeBytes, maxBufferBytes, freeHostBytes,
              hostCopies, mayCrashWorker)
};

/// All of a launch but its kernel and its arguments.
struct LaunchShape {
    Dim3 grid;
    Dim3 block;
    std::optional<Dim3> cluster;
    qint64 ownClusterBlocks = 1; ///< Of a kernel that fixes its cluster itself, and is launched with none.
    bool synchronizesGrid = false;
    qint64 dynamicSharedBytes = 0;
    Checks checks = Checks::All;
    double timeoutSeconds = 60; ///< For each run of the kernel.
    WD_FIELDS(grid, block, cluster, ownClusterBlocks, synchronizesGrid, dynamicSharedBytes, checks, timeoutSeconds)
};

/// What one parameter gets: its bytes, a pointer, or memory of its block's own.
struct KernelArgument {
    QString name; ///< The parameter's, for messages.
    QByteArray value;
    std::optional<MemoryPlace> pointer;
    qint64 localBytes = 0; ///< For OpenCL's `__local` pointer.
    WD_FIELDS(name, value, pointer, localBytes)
};

/// What one run of a kernel left, apart from memory.
struct KernelReport {
    bool isComplete = false; ///< False if a fault or a finding prevented the run or ended it early.
    QByteArray output;       ///< What the kernel printed.
    QByteArray errors;       ///< What the driver did, such as a failed assertion.
    QList<Finding> findings;
    QList<PtxLineCounters> profile;
    QList<CheckLimit> limits;
    double seconds = 0; ///< Between the device's own events; 0 on the emulator.
    WD_FIELDS(isComplete, output, errors, findings, profile, limits, seconds)
};

/// The first call to a device's worker.
struct OpenDeviceCall {
    static constexpr const char* call = "open-device";
    static constexpr const char* subject = "Starting the device";
    using Reply = bool;

    DeviceKind device = DeviceKind::Emulator;
    int ordinal = 0;
    WD_FIELDS(device, ordinal)
};

struct AllocateCall {
    static constexpr const char* call = "allocate";
    static constexpr const char* subject = "Allocating memory";
    using Reply = Allocation;

    QString name; ///< What findings call it.
    qint64 size = 0;
    int elementBytes = 0;          ///< Lets findings give an index; 0 if unknown.
    std::optional<qint64> address; ///< Where it must lie, as for a capture's memory.
    bool isUnwritten = false;      ///< The emulator then follows which of its bytes are written.
    WD_FIELDS(name, size, elementBytes, address, isUnwritten)
};

struct ReleaseCall {
    static constexpr const char* call = "release";
    static constexpr const char* subject = "Releasing memory";
    using Reply = bool;

    MemoryHandle memory{};
    WD_FIELDS(memory)
};

struct WriteCall {
    static constexpr const char* call = "write";
    static constexpr const char* subject = "Copying to the device";
    using Reply = bool;

    MemoryPlace to;
    QByteArray bytes;
    WD_FIELDS(to, bytes)
};

struct ReadCall {
    static constexpr const char* call = "read";
    static constexpr const char* subject = "Copying from the device";
    using Reply = QByteArray;

    MemoryPlace from;
    qint64 size = 0;
    WD_FIELDS(from, size)
};

struct CopyCall {
    static constexpr const char* call = "copy";
    static constexpr const char* subject = "Copying on the device";
    using Reply = bool;

    MemoryPlace to;
    MemoryPlace from;
    qint64 size = 0;
    WD_FIELDS(to, from, size)
};

struct LoadModuleCall {
    static constexpr const char* call = "load-module";
    static constexpr const char* subject = "Loading the module";
    using Reply = ModuleHandle;

    ModuleImage image;
    WD_FIELDS(image)
};

/// The handles of its variables end with it.
struct UnloadModuleCall {
    static constexpr const char* call = "unload-module";
    static constexpr const char* subject = "Unloading the module";
    using Reply = bool;

    ModuleHandle module{};
    WD_FIELDS(module)
};

struct FindVariableCall {
    static constexpr const char* call = "find-variable";
    static constexpr const char* subject = "Finding a variable";
    using Reply = Allocation;

    ModuleHandle module{};
    QString symbol;
    WD_FIELDS(module, symbol)
};

struct DescribeKernelCall {
    static constexpr const char* call = "describe-kernel";
    static constexpr const char* subject = "Finding the kernel";
    using Reply = KernelFacts;

    ModuleHandle module{};
    KernelQuery kernel;
    WD_FIELDS(module, kernel)
};

/// Runs a kernel once, to its end.
struct LaunchKernelCall {
    static constexpr const char* call = "launch-kernel";
    static constexpr const char* subject = "The kernel";

    ModuleHandle module{};
    QString kernel;
    LaunchShape shape;
    QList<KernelArgument> arguments;
    WD_FIELDS(module, kernel, shape, arguments)

    struct Reply {
        KernelReport kernel;
        std::optional<Error> failure; ///< Rejected and TimedOut are the kernel's own doing.
        WD_FIELDS(kernel, failure)
    };
};

} // namespace warpdesk
