// The one device, its properties and limits, and errors.
#include "core/arch/hardware_limits.h"
#include "core/runtime/error_names.h"
#include "core/runtime/runtime.h"
#include "core/serial/table.h"

#include <cstring>

#include <dlfcn.h>

namespace warpdesk::runtime {
namespace {

/// The members of cudaDeviceProp in order, from `luidDeviceNodeMask` on. A value is a number or one of the names below.
const QList<TableRow>& deviceTable() {
    static const QList<TableRow> rows = readTable(":/tables/emulated-device.tsv");
    return rows;
}

qint64 valueOfProperty(const Runtime& runtime, const TableRow& row) {
    bool isNumber = false;
    if (const qint64 number = row["value"].toLongLong(&isNumber); isNumber)
        return number;
    const Architecture target = runtime.reporter.settings().architecture;
    const HardwareLimits limits = limitsOf(target);
    const QHash<QString, qint64> named{
        {"memory", static_cast<qint64>(runtime.allocations.totalBytes())},
        {"major", target.generation()},
        {"minor", target.number % 10},
        {"multiprocessors", runtime.multiprocessors()},
        {"hasClusters", target.number >= 90 ? 1 : 0},
        {"registersPerBlock", limits.registersPerBlock.value_or(65536)},
        {"registersPerSm", limits.registersPerSm.value_or(65536)},
        {"threadsPerSm", limits.threadsPerSm.value_or(maxThreadsPerBlock)},
        {"blocksPerSm", limits.blocksPerSm.value_or(16)},
        {"sharedBytesPerSm", limits.sharedBytesPerSm.value_or(maxStaticSharedBytes)},
        {"sharedBytesPerBlock", limits.sharedBytesPerBlock.value_or(maxStaticSharedBytes)},
        {"reservedSharedBytes", limits.reservedSharedBytes.value_or(0)}};
    return named[row["value"]];
}

template <typename Body>
cudaError_t onDevice(const char* name, int device, const Body& body) {
    return Runtime::call(name, [&](Runtime& runtime) { return device == 0 ? body(runtime) : cudaErrorInvalidDevice; });
}

/// CUDA 13 dropped members from the middle of the struct.
cudaError_t describeDevice(void* properties, int device, bool isCuda12) {
    return onDevice("cudaGetDeviceProperties", device, [&](Runtime& runtime) {
        constexpr qsizetype firstInTable = 280;
        QByteArray bytes = fill("Warpdesk emulator (%1)", runtime.reporter.settings().architecture)
                               .toUtf8()
                               .leftJustified(firstInTable, 0);
        for (const TableRow& row : deviceTable()) {
            const qint64 value = valueOfProperty(runtime, row);
            const int size = row["bytes"].toInt();
            if (isCuda12 || row["only_in_cuda"].isEmpty())
                bytes.append(-bytes.size() & (size - 1), 0).append(reinterpret_cast<const char*>(&value), size);
        }
        bytes = bytes.leftJustified(isCuda12 ? 1032 : 1008, 0);
        std::memcpy(properties, bytes.constData(), static_cast<std::size_t>(bytes.size()));
        return cudaSuccess;
    });
}

template <typename Value>
cudaError_t answer(const char* name, Value* place, std::type_identity_t<Value> value) {
    return Runtime::call(name, [&](Runtime&) {
        if (place == nullptr)
            return cudaErrorInvalidValue;
        *place = value;
        return cudaSuccess;
    });
}

int releaseNumber() {
    const Version& release = Runtime::instance().reporter.settings().release;
    return 1000 * release.majorPart() + 10 * release.minorPart();
}

std::map<cudaLimit, size_t>& deviceLimits() {
    static std::map<cudaLimit, size_t> limits{
        {cudaLimitStackSize, 1024}, {cudaLimitPrintfFifoSize, 1 << 20}, {cudaLimitMallocHeapSize, 8 << 20}};
    return limits;
}

} // namespace

extern "C" cudaError_t warpdeskUnsupportedCall(const char* name) {
    return Runtime::call(name, [](Runtime& runtime) { return runtime.refuseUnsupported({}); });
}

WD_CUDA_API(cudaGetLastError, void) {
    return Runtime::instance().lastError(true);
}

WD_CUDA_API(cudaPeekAtLastError, void) {
    return Runtime::instance().lastError(false);
}

extern "C" const char* cudaGetErrorName(int error) {
    return errorName(error);
}

extern "C" const char* cudaGetErrorString(int error) {
    return errorText(error);
}

WD_CUDA_API(cudaGetDeviceCount, int* count) {
    return answer(__func__, count, 1);
}

WD_CUDA_API(cudaGetDevice, int* device) {
    return answer(__func__, device, 0);
}

WD_CUDA_API(cudaChooseDevice, int* device, const void*) {
    return answer(__func__, device, 0);
}

WD_CUDA_API(cudaSetDevice, int device) {
    return onDevice(__func__, device, [](Runtime&) { return cudaSuccess; });
}

WD_CUDA_API(cudaInitDevice, int device, unsigned, unsigned) {
    return cudaSetDevice(device);
}

WD_CUDA_API(cudaGetDeviceFlags, unsigned* flags) {
    return answer(__func__, flags, cudaDeviceMapHost);
}

WD_CUDA_API(cudaDeviceCanAccessPeer, int* canAccess, int, int) {
    return answer(__func__, canAccess, 0);
}

WD_CUDA_API(cudaDriverGetVersion, int* version) {
    return answer(__func__, version, releaseNumber());
}

WD_CUDA_API(cudaRuntimeGetVersion, int* version) {
    return answer(__func__, version, releaseNumber());
}

WD_CUDA_API(cudaGetDeviceProperties, void* properties, int device) {
    return describeDevice(properties, device, false);
}

WD_CUDA_API(cudaGetDeviceProperties_v2, void* properties, int device) {
    return describeDevice(properties, device, true);
}

/// One that the table lacks is a feature that the emulator lacks.
WD_CUDA_API(cudaDeviceGetAttribute, int* value, int attribute, int device) {
    return onDevice(__func__, device, [&](Runtime& runtime) {
        const auto row =
            std::ranges::find(deviceTable(), attribute, [](const TableRow& one) { return one["attribute"].toInt(); });
        *value = row != deviceTable().end() ? static_cast<int>(valueOfProperty(runtime, *row)) : 0;
        return attribute > 0 ? cudaSuccess : cudaErrorInvalidValue;
    });
}

WD_CUDA_API(cudaDeviceSetLimit, cudaLimit limit, size_t value) {
    return Runtime::call(__func__, [&](Runtime& runtime) {
        if (limit == cudaLimitMallocHeapSize && runtime.memory.heap() != nullptr)
            return runtime.explain(cudaErrorInvalidValue, {.message = "A kernel has used the heap already."});
        if (limit == cudaLimitMallocHeapSize)
            runtime.memory.heapBytes = std::max<size_t>(value, 1);
        deviceLimits()[limit] = value;
        return cudaSuccess;
    });
}

WD_CUDA_API(cudaDeviceGetLimit, size_t* value, cudaLimit limit) {
    return Runtime::call(__func__, [&](Runtime&) {
        *value = deviceLimits()[limit];
        return cudaSuccess;
    });
}

WD_CUDA_API(cudaDeviceSynchronize, void) {
    return Runtime::call(__func__, [](Runtime& runtime) {
        runtime.streams.order.awaitAllOnHost();
        return runtime.synchronize();
    });
}

WD_CUDA_API(cudaThreadSynchronize, void) {
    return cudaDeviceSynchronize();
}

WD_CUDA_API(cudaDeviceReset, void) {
    Runtime::instance().reset();
    return cudaSuccess;
}

WD_CUDA_HINT(cudaSetDeviceFlags)
WD_CUDA_HINT(cudaDeviceSetCacheConfig)
WD_CUDA_HINT(cudaDeviceSetSharedMemConfig)
WD_CUDA_HINT(cudaCtxResetPersistingL2Cache)
WD_CUDA_HINT(cudaProfilerStart)
WD_CUDA_HINT(cudaProfilerStop)

// The driver's calls that programs of the runtime make. Their errors have the same numbers.

WD_CUDA_HINT(cuInit)

WD_CUDA_API(cuDriverGetVersion, int* version) {
    return cudaDriverGetVersion(version);
}

WD_CUDA_API(cuDeviceGetCount, int* count) {
    return cudaGetDeviceCount(count);
}

WD_CUDA_API(cuDeviceGet, int* device, int ordinal) {
    *device = ordinal;
    return cudaSetDevice(ordinal);
}

WD_CUDA_API(cuDeviceGetAttribute, int* value, int attribute, int device) {
    return cudaDeviceGetAttribute(value, attribute, device);
}

WD_CUDA_API(cuGetErrorName, int error, const char** name) {
    *name = errorName(error);
    return cudaSuccess;
}

WD_CUDA_API(cuGetErrorString, int error, const char** text) {
    *text = errorText(error);
    return cudaSuccess;
}

WD_CUDA_API(cudaGetDriverEntryPoint, const char* symbol, void** function, unsigned long long, int* status) {
    return Runtime::call(__func__, [&](Runtime& runtime) {
        *function = ::dlsym(RTLD_DEFAULT, symbol);
        if (status != nullptr)
            *status = *function != nullptr ? 0 : 1;
        return *function != nullptr ? cudaSuccess : runtime.refuseUnsupported(symbol);
    });
}

WD_CUDA_API(cudaGetDriverEntryPointByVersion, const char* symbol, void** function, unsigned, unsigned long long flags,
            int* status) {
    return cudaGetDriverEntryPoint(symbol, function, flags, status);
}

} // namespace warpdesk::runtime
