#pragma once

#include "core/launch/data/tensor_map.h"
#include "core/native/device.h"

namespace warpdesk::native {

/// A device behind a driver. It does not check a kernel's accesses, and its times are worth measuring.
class Accelerator : public Device {
public:
    /// Before and after each buffer of a GuardedLaunch, in the same allocation. Every device's alignment divides it.
    static constexpr qint64 guardZoneBytes = qint64{64} << 10;

    [[nodiscard]] Accelerator* accelerator() final { return this; }

    /// How much memory `evictCache` needs.
    [[nodiscard]] virtual qint64 evictionBytes() const = 0;
    /// Queues work that leaves nothing but `scratch` in the last-level cache.
    [[nodiscard]] virtual Result<> evictCache(DeviceMemory& scratch) = 0;
};

/// A kernel that prints through its driver, to this process's own streams.
class AcceleratorKernel : public DeviceKernel {
public:
    [[nodiscard]] Result<> run(Purpose purpose, const ProgressObserver& onProgress, KernelReport& report) final;

protected:
    /// Gives the time between the device's own events.
    [[nodiscard]] virtual Result<double> runToEnd(Purpose purpose) = 0;
    /// Whether the driver reports a failed assertion on standard error. Otherwise that stream stays the worker's, for
    /// the last words of a crash.
    [[nodiscard]] virtual bool printsAssertions() const = 0;
};

[[nodiscard]] Error timedOut(const LaunchShape& shape);

} // namespace warpdesk::native
