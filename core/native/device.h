#pragma once

#include "core/emulator/debug/debugger.h"
#include "core/launch/data/tensor_map.h"
#include "core/launch/protocol/device_calls.h"
#include "core/os/process.h"

#include <span>

/// What CUDA, OpenCL and the emulator each implement. Memory and modules must not outlive their device, nor kernels and
/// variables their module. All memory that an object meets is of its own device.
namespace warpdesk::native {

class DeviceMemory {
public:
    explicit DeviceMemory(qint64 size) : size_(size) {}
    virtual ~DeviceMemory() = default;
    Q_DISABLE_COPY_MOVE(DeviceMemory)

    [[nodiscard]] qint64 size() const { return size_; }
    /// These two return when the bytes have arrived. The caller keeps them within the size.
    [[nodiscard]] virtual Result<> write(qint64 offset, QByteArrayView bytes) = 0;
    [[nodiscard]] virtual Result<> read(qint64 offset, std::span<char> bytes) = 0;
    /// Queues a copy.
    [[nodiscard]] virtual Result<> copy(qint64 offset, const DeviceMemory& source, qint64 sourceOffset,
                                        qint64 size) = 0;
    /// The bytes of a kernel's pointer to that place. Empty where the device does not tell its addresses.
    [[nodiscard]] virtual QByteArray pointerTo(qint64 offset) const = 0;
    /// Of memory that was allocated as unwritten, on a device that follows that: a finding if some of it still is.
    [[nodiscard]] virtual std::optional<Finding> leftUnwritten() const { return std::nullopt; }

private:
    qint64 size_;
};

/// A KernelArgument, with the memory in place of its handle.
struct DeviceArgument {
    QString name;
    QByteArray value;
    const DeviceMemory* memory = nullptr;
    qint64 offset = 0;
    qint64 localBytes = 0;

    /// For a device that tells its addresses.
    [[nodiscard]] QByteArray bytes() const { return memory != nullptr ? memory->pointerTo(offset) : value; }
};

class DeviceKernel {
public:
    enum class Purpose {
        Results,
        /// Nothing that it prints is kept, and its time holds none of what the host takes to launch it.
        Timing,
    };

    DeviceKernel() = default;
    virtual ~DeviceKernel() = default;
    Q_DISABLE_COPY_MOVE(DeviceKernel)

    [[nodiscard]] virtual Result<KernelFacts> describe(const KernelQuery& query) = 0;
    /// Sets what each later `run` launches. The arguments' memory must last as long.
    [[nodiscard]] virtual Result<> bind(const LaunchShape& shape, std::span<const DeviceArgument> arguments) = 0;
    /// Runs it to its end. What is in the report stays when this fails.
    [[nodiscard]] virtual Result<> run(Purpose purpose, const ProgressObserver& onProgress, KernelReport& report) = 0;
    /// In place of a run. The module and the arguments' memory must outlast the debugger.
    [[nodiscard]] virtual Result<std::unique_ptr<emulator::Debugger>> debug(const emulator::Debugger::Setting&) {
        return fail(ErrorKind::BadInput, "Only the emulator can debug.");
    }
};

class DeviceModule {
public:
    DeviceModule() = default;
    virtual ~DeviceModule() = default;
    Q_DISABLE_COPY_MOVE(DeviceModule)

    [[nodiscard]] virtual Result<std::unique_ptr<DeviceKernel>> kernel(const QString& symbol) = 0;
    /// A `__device__` or `__constant__` variable.
    [[nodiscard]] virtual Result<std::unique_ptr<DeviceMemory>> variable(const QString& symbol) = 0;
    /// Gives the variables the values that they were loaded with. Memory that `variable` gave must be gone by then.
    [[nodiscard]] virtual Result<> restoreVariables() = 0;
};

class Accelerator;

class Device {
public:
    Device() = default;
    virtual ~Device() = default;
    Q_DISABLE_COPY_MOVE(Device)

    [[nodiscard]] virtual Result<std::unique_ptr<DeviceMemory>> allocate(const AllocateCall& call) = 0;
    [[nodiscard]] virtual Result<std::unique_ptr<DeviceModule>> load(const ModuleImage& image) = 0;
    [[nodiscard]] virtual Result<QByteArray> encode(const TensorMap&) {
        return fail(ErrorKind::BadInput, "This device has no tensor maps.");
    }
    /// Null for the emulator, which checks each access itself and has no time worth measuring.
    [[nodiscard]] virtual Accelerator* accelerator() { return nullptr; }
};

class OpenClPrograms;

[[nodiscard]] Result<std::unique_ptr<Device>> openCudaDevice(int ordinal);
[[nodiscard]] Result<std::unique_ptr<Device>> openOpenClDevice(int ordinal, OpenClPrograms& programs);
[[nodiscard]] std::unique_ptr<Device> openEmulator();

[[nodiscard]] std::chrono::milliseconds timeoutOf(const LaunchShape& shape);

} // namespace warpdesk::native
