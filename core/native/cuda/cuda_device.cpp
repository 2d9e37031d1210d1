#include "core/native/accelerator.h"
#include "core/native/cuda/cuda_memory.h"
#include "core/native/cuda/cuda_module.h"
#include "core/native/cuda/fixed_addresses.h"
#include "core/native/output_capture.h"

#include <bit>

namespace warpdesk::native {
namespace {

class CudaDevice final : public Accelerator {
public:
    CudaDevice(CudaDriver driver, CUdevice device) : gpu_(std::move(driver), device), fixed_(gpu_.driver, device) {}

    Result<std::unique_ptr<DeviceMemory>> allocate(const AllocateCall& call) override {
        if (call.address)
            return std::make_unique<CudaMemory>(gpu_.driver, *call.address, call.size, false,
                                                WD_TRY(fixed_.map(static_cast<CUdeviceptr>(*call.address), call.size)));
        CUdeviceptr address = 0;
        const CUresult result = gpu_.driver.cuMemAlloc(&address, static_cast<size_t>(call.size));
        if (result == CUDA_ERROR_OUT_OF_MEMORY)
            return fail(ErrorKind::BadInput, fill("The GPU has no free memory for %1 more.", byteSize(call.size)),
                        "Use smaller buffers.");
        WD_TRY(gpu_.driver.check(result, "allocate a buffer"));
        return std::make_unique<CudaMemory>(gpu_.driver, address, call.size, true);
    }

    Result<std::unique_ptr<DeviceModule>> load(const ModuleImage& image) override {
        return loadCudaModule(gpu_, image);
    }

    [[nodiscard]] qint64 evictionBytes() const override {
        // The L2 does not simply drop its oldest lines, so one cache's worth would leave some behind.
        return std::max(qint64{4} * gpu_.attribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE), qint64{1} << 20);
    }

    Result<> evictCache(DeviceMemory& scratch) override {
        return gpu_.stopwatch.readThroughCache(CudaMemory::addressOf(scratch), evictionBytes());
    }

    Result<QByteArray> encode(const TensorMap& map) override {
        if (gpu_.driver.cuTensorMapEncodeTiled == nullptr)
            return Device::encode(map);
        const std::vector<cuuint64_t> extents(map.extents.begin(), map.extents.end());
        // The driver wants a list of strides also where there are none.
        std::vector<cuuint64_t> strides(map.strides.begin(), map.strides.end());
        strides.push_back(0);
        const std::vector<cuuint32_t> box(map.box.begin(), map.box.end());
        const std::vector<cuuint32_t> steps(map.elementSteps.begin(), map.elementSteps.end());
        CUtensorMap encoded{};
        WD_TRY(gpu_.driver.check(
            gpu_.driver.cuTensorMapEncodeTiled(
                &encoded, static_cast<CUtensorMapDataType>(map.dataType), static_cast<cuuint32_t>(extents.size()),
                std::bit_cast<void*>(map.address), extents.data(), strides.data(), box.data(), steps.data(),
                static_cast<CUtensorMapInterleave>(map.interleave), static_cast<CUtensorMapSwizzle>(map.swizzle),
                static_cast<CUtensorMapL2promotion>(map.l2Promotion),
                static_cast<CUtensorMapFloatOOBfill>(map.outOfBoundsFill)),
            "make a tensor map"));
        return QByteArray(reinterpret_cast<const char*>(&encoded), TensorMap::bytes);
    }

private:
    CudaGpu gpu_;
    FixedAddresses fixed_;
};

} // namespace

Result<std::unique_ptr<Device>> openCudaDevice(int ordinal) {
    CudaDriver driver = WD_TRY(openCudaDriver());
    if (driver.cuLaunchKernelEx == nullptr)
        return fail(ErrorKind::Missing, "The NVIDIA driver is too old to launch kernels from Warpdesk.",
                    "Install a driver for CUDA 12 or later.");
    CUdevice device = 0;
    WD_TRY(driver.useGpu(ordinal));
    WD_TRY(driver.check(driver.cuDeviceGet(&device, ordinal), "find the GPU"));
    // When this buffer is full, the GPU writes over the oldest lines.
    WD_TRY(driver.check(driver.cuCtxSetLimit(CU_LIMIT_PRINTF_FIFO_SIZE, OutputCapture::maxBytes),
                        "make room for the kernel's output"));
    return std::make_unique<CudaDevice>(std::move(driver), device);
}

} // namespace warpdesk::native
