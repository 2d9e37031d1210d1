#include "core/emulator/decode/special_registers.h"

#include "core/emulator/machine/block.h"

namespace warpdesk::emulator {
namespace {

constexpr quint64 reservedSharedBytes = 1024;
constexpr quint64 gridWorkspaceBytes = 64;

std::optional<Operand> geometryRegister(Decoder& decoder, std::string_view name, int axis) {
    const Launch& launch = decoder.linker().launch();
    const auto along = [&](const Dim3& size) { return decoder.constant(std::array{size.x, size.y, size.z}[axis]); };
    if (name == "%tid")
        return Operand{axis, Bank::Thread};
    if (name == "%ctaid")
        return Operand{axis, Bank::Block};
    if (name == "%ntid")
        return along(launch.block);
    if (name == "%nctaid")
        return along(launch.grid);
    return std::nullopt;
}

std::optional<quint64> laneRegister(std::string_view name, int lane) {
    const LaneMask own = laneBit(lane);
    const LaneMask below = own - 1;
    const std::array<std::pair<std::string_view, LaneMask>, 6> values{{{"%laneid", lane},
                                                                       {"%lanemask_eq", own},
                                                                       {"%lanemask_lt", below},
                                                                       {"%lanemask_le", below | own},
                                                                       {"%lanemask_gt", ~(below | own)},
                                                                       {"%lanemask_ge", ~below}}};
    for (const auto& [known, value] : values)
        if (known == name)
            return value;
    return std::nullopt;
}

std::optional<quint64> launchRegister(Linker& linker, std::string_view name) {
    if (name == "%smid" || name == "%envreg0")
        return 0;
    if (name == "%nsmid" || name == "%gridid")
        return 1;
    if (name == "%nwarpid")
        return 64;
    if (name == "%dynamic_smem_size")
        return linker.launch().dynamicSharedBytes;
    // Cooperative groups find the barrier of a grid here, and the scratch space of tiles larger than a warp.
    if (name == "%envreg1" || name == "%envreg2")
        return linker.provide(Space::Global, "the grid's barrier", gridWorkspaceBytes) >> (name.back() == '1' ? 32 : 0);
    if (name == "%reserved_smem_offset_1") {
        const quint64 address = linker.provide(Space::Shared, "the reserved shared memory", reservedSharedBytes);
        if (const Region* region = linker.program().memory.in(Space::Shared).find(address))
            linker.program().reservedShared = *region;
        return address;
    }
    return std::nullopt;
}

Operand addClockReading(Decoder& decoder, int shift) {
    const Operand time = decoder.scope().temporary();
    decoder.add({.action =
                     [shift](Warp& warp, const Instruction& instruction, LaneMask lanes) {
                         warp.fill(instruction.results[0], lanes, warp.block().readClock() >> shift);
                     },
                 .results = {time}});
    return time;
}

} // namespace

std::optional<Operand> specialRegister(Decoder& decoder, std::string_view name) {
    if (name.size() > 2 && name[name.size() - 2] == '.' && name.back() >= 'x' && name.back() <= 'z')
        return geometryRegister(decoder, name.substr(0, name.size() - 2), name.back() - 'x');
    if (name == "%warpid")
        return Operand{3, Bank::Thread};
    if (laneRegister(name, 0))
        return decoder.linker().constant(lanesOf([&](int lane) { return *laneRegister(name, lane); }));
    if (const auto value = launchRegister(decoder.linker(), name))
        return decoder.constant(*value);
    if (name == "%clock" || name == "%clock64" || name == "%globaltimer" || name == "%globaltimer_lo")
        return addClockReading(decoder, 0);
    if (name == "%clock_hi" || name == "%globaltimer_hi")
        return addClockReading(decoder, 32);
    return std::nullopt;
}

} // namespace warpdesk::emulator
