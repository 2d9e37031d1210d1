#include "core/emulator/decode/special_registers.h"

#include "core/emulator/machine/block.h"

namespace warpdesk::emulator {
namespace {

std::optional<Operand> geometryRegister(std::string_view name, int axis) {
    if (name == "%tid")
        return Operand{axis, Bank::Thread};
    constexpr std::array<std::pair<std::string_view, int>, 7> firsts{{{"%ctaid", BlockRegister::Index},
                                                                      {"%ntid", BlockRegister::Size},
                                                                      {"%nctaid", BlockRegister::GridSize},
                                                                      {"%clusterid", BlockRegister::ClusterIndex},
                                                                      {"%nclusterid", BlockRegister::ClusterCount},
                                                                      {"%cluster_ctaid", BlockRegister::IndexInCluster},
                                                                      {"%cluster_nctaid", BlockRegister::ClusterSize}}};
    for (const auto& [known, first] : firsts)
        if (known == name)
            return Operand{first + axis, Bank::Block};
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

std::optional<quint64> constantRegister(Linker& linker, std::string_view name) {
    if (name == "%smid" || name == "%envreg0")
        return 0;
    if (name == "%nsmid" || name == "%gridid")
        return 1;
    if (name == "%nwarpid")
        return 64;
    // Cooperative groups keep the scratch space of tiles larger than a warp here.
    if (name == "%reserved_smem_offset_1")
        return linker.reservedShared();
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
        return geometryRegister(name.substr(0, name.size() - 2), name.back() - 'x');
    if (name == "%warpid")
        return Operand{3, Bank::Thread};
    if (name == "%cluster_ctarank" || name == "%cluster_nctarank")
        return Operand{name == "%cluster_ctarank" ? BlockRegister::Rank : BlockRegister::Ranks, Bank::Block};
    if (name == "%is_explicit_cluster")
        return Operand{BlockRegister::HasExplicitCluster, Bank::Block, 1};
    if (name == "%dynamic_smem_size")
        return Operand{BlockRegister::DynamicSharedBytes, Bank::Block};
    if (name == "%envreg1" || name == "%envreg2") {
        decoder.program().usesGridBarrier = true;
        return Operand{name.back() == '1' ? BlockRegister::GridBarrierHigh : BlockRegister::GridBarrierLow,
                       Bank::Block};
    }
    if (laneRegister(name, 0))
        return decoder.linker().constant(lanesOf([&](int lane) { return *laneRegister(name, lane); }));
    if (const auto value = constantRegister(decoder.linker(), name))
        return decoder.constant(*value);
    if (name == "%clock" || name == "%clock64" || name == "%globaltimer" || name == "%globaltimer_lo")
        return addClockReading(decoder, 0);
    if (name == "%clock_hi" || name == "%globaltimer_hi")
        return addClockReading(decoder, 32);
    return std::nullopt;
}

} // namespace warpdesk::emulator
