#include "core/arch/hardware_limits.h"
#include "core/emulator/address_space.h"
#include "core/emulator/emulator.h"
#include "core/emulator/loaded_module.h"
#include "core/emulator/program/unwritten_bytes.h"
#include "core/launch/data/tensor_map_bits.h"
#include "core/native/device.h"
#include "core/os/host_memory.h"

#include <limits>

namespace warpdesk::native {
namespace {

using SharedAddressSpace = std::shared_ptr<emulator::AddressSpace>;

class EmulatedMemory final : public DeviceMemory {
public:
    /// A module's variable is not owned.
    EmulatedMemory(SharedAddressSpace space, quint64 address, qint64 size, bool isOwned)
        : DeviceMemory(size), space_(std::move(space)), address_(address), isOwned_(isOwned) {}
    Q_DISABLE_COPY_MOVE(EmulatedMemory)

    ~EmulatedMemory() override {
        if (isOwned_)
            space_->release(address_);
    }

    [[nodiscard]] const SharedAddressSpace& space() const { return space_; }

    Result<> write(qint64 offset, QByteArrayView bytes) override {
        std::ranges::copy(bytes, hostAt(offset));
        space_->markWritten(address_ + offset, bytes.size());
        return {};
    }

    Result<> read(qint64 offset, std::span<char> bytes) override {
        std::copy_n(hostAt(offset), bytes.size(), bytes.begin());
        return {};
    }

    Result<> copy(qint64 offset, const DeviceMemory& source, qint64 sourceOffset, qint64 size) override {
        const auto& from = static_cast<const EmulatedMemory&>(source);
        std::memmove(hostAt(offset), from.hostAt(sourceOffset), static_cast<std::size_t>(size));
        space_->copyWrittenFlags(address_ + offset, from.address_ + sourceOffset, size);
        return {};
    }

    [[nodiscard]] QByteArray pointerTo(qint64 offset) const override {
        const quint64 address = address_ + static_cast<quint64>(offset);
        return {reinterpret_cast<const char*>(&address), space_->addressBits() / 8};
    }

    [[nodiscard]] std::optional<Finding> leftUnwritten() const override {
        const emulator::Region& region = *space_->in(emulator::Space::Global).find(address_);
        const auto gaps =
            region.written != nullptr ? emulator::findUnwritten({region.written, region.bytes}) : std::nullopt;
        if (!gaps)
            return std::nullopt;
        const int unit = std::max(region.elementBytes, 1);
        return Finding{.code = "uninitialized-read",
                       .kind = Finding::Kind::UnwrittenOutput,
                       .memory = {.space = "global",
                                  .variable = region.name,
                                  .isIdentifier = region.isIdentifier,
                                  .elementBytes = unit,
                                  .index = gaps->first / unit,
                                  .size = size() / unit},
                       .numbers = {gaps->count}};
    }

private:
    [[nodiscard]] char* hostAt(qint64 offset) const {
        return reinterpret_cast<char*>(space_->bytesAt(address_).data()) + offset;
    }

    SharedAddressSpace space_;
    quint64 address_;
    bool isOwned_;
};

class EmulatedModule final : public DeviceModule {
public:
    EmulatedModule(ptx::Module code, SharedAddressSpace space)
        : space_(std::move(space)), loaded_(std::make_unique<emulator::LoadedModule>(std::move(code), *space_)) {}

    [[nodiscard]] const SharedAddressSpace& space() const { return space_; }

    /// Running a kernel or asking for a variable may change the variables.
    [[nodiscard]] emulator::LoadedModule& use() {
        isAsLoaded_ = false;
        return *loaded_;
    }

    Result<std::unique_ptr<DeviceKernel>> kernel(const QString& symbol) override;

    Result<std::unique_ptr<DeviceMemory>> variable(const QString& symbol) override {
        const auto [address, bytes] = WD_TRY(use().variable(symbol));
        return std::make_unique<EmulatedMemory>(space_, address, bytes, false);
    }

    Result<> restoreVariables() override {
        if (std::exchange(isAsLoaded_, true))
            return {};
        ptx::Module code = loaded_->module();
        loaded_.reset();
        space_->releaseHeap();
        loaded_ = std::make_unique<emulator::LoadedModule>(std::move(code), *space_);
        return {};
    }

private:
    SharedAddressSpace space_;
    std::unique_ptr<emulator::LoadedModule> loaded_;
    bool isAsLoaded_ = true;
};

class EmulatedKernel final : public DeviceKernel {
public:
    EmulatedKernel(EmulatedModule& module, const QString& symbol) : module_(module), execution_{.kernel = symbol} {}

    Result<KernelFacts> describe(const KernelQuery& /*query*/) override {
        const qint64 free = freeHostBytes();
        return KernelFacts{
            .deviceMaxThreads = maxThreadsPerBlock,
            .kernelMaxThreads = maxThreadsPerBlock,
            .maxBlock = {maxThreadsPerBlock, maxThreadsPerBlock, maxBlockDepth},
            .maxGrid = {std::numeric_limits<int>::max(), emulator::maxGridHeight, emulator::maxGridHeight},
            .preferredThreads = 256,
            .hasClusters = true,
            .maxSharedBytes = emulator::maxSharedBytesPerBlock,
            .freeBytes = free,
            .maxBufferBytes = free,
            .hostCopies = 3};
    }

    Result<> bind(const LaunchShape& shape, std::span<const DeviceArgument> arguments) override {
        execution_ = {execution_.kernel, shape.grid, shape.block, shape.dynamicSharedBytes, {}, shape.checks};
        execution_.cluster = shape.cluster;
        timeout_ = timeoutOf(shape);
        for (const DeviceArgument& argument : arguments) {
            if (argument.memory != nullptr &&
                static_cast<const EmulatedMemory*>(argument.memory)->space() != module_.space())
                return fail(ErrorKind::BadInput,
                            fill("%1 was allocated for addresses of another size than the module's.", argument.name));
            execution_.parameters.append({argument.name, argument.bytes()});
        }
        return {};
    }

    Result<> run(Purpose /*purpose*/, const ProgressObserver& onProgress, KernelReport& report) override {
        auto outcome = emulator::execute(module_.use(), execution_, {.timeout = timeout_, .onProgress = onProgress});
        if (!outcome && outcome.error().kind == ErrorKind::TimedOut)
            outcome.error().message.prepend("The kernel timed out. ");
        if (!outcome)
            return tl::unexpected(outcome.error());
        report = {.isComplete = outcome->isComplete,
                  .output = outcome->output,
                  .findings = outcome->findings,
                  .profile = outcome->profile,
                  .limits = outcome->limits};
        return {};
    }

    Result<std::unique_ptr<emulator::Debugger>> debug(const emulator::Debugger::Setting& setting) override {
        return emulator::Debugger::open(module_.use(), execution_, setting);
    }

private:
    EmulatedModule& module_;
    emulator::Execution execution_;
    std::chrono::milliseconds timeout_{};
};

Result<std::unique_ptr<DeviceKernel>> EmulatedModule::kernel(const QString& symbol) {
    return std::make_unique<EmulatedKernel>(*this, symbol);
}

/// Its addresses are as wide as those of the module that it loaded last, and at first 64 bits.
class Emulator final : public Device {
public:
    Result<std::unique_ptr<DeviceMemory>> allocate(const AllocateCall& call) override {
        const quint64 address = WD_TRY(space_->allocate(call.name, call.size, call.elementBytes, call.address));
        if (call.isUnwritten)
            space_->followWrites(address);
        return std::make_unique<EmulatedMemory>(space_, address, call.size, true);
    }

    Result<std::unique_ptr<DeviceModule>> load(const ModuleImage& image) override {
        ptx::Module code = ptx::parse(image.bytes);
        if (const int bits = addressSize(code.header.platform()); bits != space_->addressBits())
            space_ = std::make_shared<emulator::AddressSpace>(bits);
        return std::make_unique<EmulatedModule>(std::move(code), space_);
    }

    Result<QByteArray> encode(const TensorMap& map) override {
        WD_TRY(map.check());
        return encodeTensorMap(map);
    }

private:
    SharedAddressSpace space_ = std::make_shared<emulator::AddressSpace>(64);
};

} // namespace

std::unique_ptr<Device> openEmulator() {
    return std::make_unique<Emulator>();
}

} // namespace warpdesk::native
