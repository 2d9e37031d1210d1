#pragma once

#include "core/arch/architecture.h"
#include "core/base/version.h"
#include "core/device/device_id.h"
#include "core/worker/worker_pool.h"

namespace warpdesk {

struct Driver {
    std::optional<Version> version; ///< 580.65.06; unknown without NVML.
    Version cuda;
    WD_FIELDS(version, cuda)

    [[nodiscard]] std::optional<Version> newestPtx() const;
};

struct Gpu {
    int ordinal = 0;
    QString name;
    Architecture architecture;
    QString pciBusId;
    QString uuid;
    qint64 memoryBytes = 0;
    QMap<QString, qint64> attributes; ///< By the keys of resources/tables/gpu-attributes.tsv.
    WD_FIELDS(ordinal, name, architecture, pciBusId, uuid, memoryBytes, attributes)

    [[nodiscard]] int multiprocessors() const { return static_cast<int>(attributes.value("multiprocessors")); }
    /// Calculated from the clocks and widths that the driver reports.
    [[nodiscard]] std::optional<double> peakBytesPerSecond() const;
    [[nodiscard]] std::optional<double> peakFp32PerSecond() const;
};

enum class CudaStatus { NoDriver, StubLibrary, VersionMismatch, NoDevices, Failed, Ready };

struct CudaSurvey {
    CudaStatus status = CudaStatus::NoDriver;
    QString detail; ///< The driver's or the loader's own words.
    std::optional<Driver> driver;
    QList<Gpu> gpus;
    WD_FIELDS(status, detail, driver, gpus)

    /// Why there is no GPU to use; nothing when there is one.
    [[nodiscard]] std::optional<Error> problem() const;
    /// The GPU with that ordinal, or why there is none.
    [[nodiscard]] Result<Gpu> gpu(int ordinal) const;
};

struct OpenClDevice {
    int ordinal = 0;
    QString name;
    QString type; ///< "CPU", "GPU" or "Accelerator".
    QString platform;
    QString platformVersion;
    QString vendor;
    QString version;
    QString driverVersion;
    qint64 computeUnits = 0;
    qint64 clockMegahertz = 0;
    qint64 memoryBytes = 0;
    qint64 localMemoryBytes = 0;
    qint64 maxWorkGroupSize = 0;
    WD_FIELDS(ordinal, name, type, platform, platformVersion, vendor, version, driverVersion, computeUnits,
              clockMegahertz, memoryBytes, localMemoryBytes, maxWorkGroupSize)
};

struct OpenClSurvey {
    QList<OpenClDevice> devices;
    QString problem; ///< Why there are none.
    WD_FIELDS(devices, problem)
};

/// What NVML reads from one GPU now. An empty field is one that the GPU does not report.
struct Telemetry {
    std::optional<qint64> usedBytes;
    std::optional<int> smMegahertz;
    std::optional<int> memoryMegahertz;
    std::optional<int> celsius;
    std::optional<int> loadPercent;
    std::optional<int> milliwatts;
    WD_FIELDS(usedBytes, smMegahertz, memoryMegahertz, celsius, loadPercent, milliwatts)
};

[[nodiscard]] QString cudaDeviceId(int ordinal);
[[nodiscard]] QString openClDeviceId(int ordinal);

// A survey never fails: a driver that crashes or hangs is one of its findings.
[[nodiscard]] CudaSurvey surveyCuda(WorkerPool& workers, std::stop_token stop);
[[nodiscard]] OpenClSurvey surveyOpenCl(WorkerPool& workers, std::stop_token stop);
[[nodiscard]] Result<Telemetry> readTelemetry(const Gpu& gpu, WorkerPool& workers, std::stop_token stop);
/// By ordinal, of each GPU that answers.
[[nodiscard]] QMap<int, Telemetry> readTelemetry(const QList<Gpu>& gpus, WorkerPool& workers,
                                                 const std::stop_token& stop);
/// Loads a toolkit library such as cuFFT and asks for its version.
[[nodiscard]] Result<Version> readLibraryVersion(const QString& path, const QString& prefix, WorkerPool& workers,
                                                 std::stop_token stop);

} // namespace warpdesk
