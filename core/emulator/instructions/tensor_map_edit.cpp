#include "core/emulator/instructions/families.h"
#include "core/emulator/instructions/lowering.h"
#include "core/emulator/machine/bulk_transfer.h"
#include "core/launch/data/tensor_map_bits.h"

// How a kernel makes or changes a tensor map.
namespace warpdesk::emulator {
namespace {

std::optional<BulkRange> claimMap(Warp& warp, int lane, const Address& address, bool isWrite) {
    return claimRange(warp, lane, address.space, addressOfLane(warp, address, lane), TensorMap::bytes,
                      TensorMap::alignment, isWrite);
}

void decodeFieldReplacement(Decoder& decoder) {
    using enum TensorMapField;
    Opcode& opcode = decoder.opcode;
    // In the order of TensorMapField.
    const OpcodeText::Names names{
        "global_address", "rank",     "box_dim",           "global_dim",   "global_stride",
        "element_stride", "elemtype", "interleave_layout", "swizzle_mode", "swizzle_atomicity",
        "fill_mode"};
    const auto* name = std::ranges::find(names, opcode.takeOneOf(names));
    if (name == names.end() || !opcode.take("tile") || !opcode.take("b1024"))
        return decoder.refuse("It needs .tile, a field and .b1024.");
    const auto field = static_cast<TensorMapField>(name - names.begin());
    const bool hasDimension = field >= Box && field <= Step;
    decoder.expectOperands(hasDimension ? 3 : 2);
    const quint64 dimension = hasDimension ? decoder.integer(decoder.operand(1)) : 0;
    decoder.require(dimension < TensorMap::highestRank, "A tensor map has 5 dimensions.");
    decoder.require(field != Swizzle || decoder.integer(decoder.operand(1)) <= TensorMap::Swizzle128,
                    "The swizzle of 96 bytes is not supported.");
    const emulator::Address address = decoder.address(decoder.operand(0), opcode.takeSpace());
    const DataType type = decoder.takeType();
    const Operand value = decoder.source(decoder.operand(hasDimension ? 2 : 1), type.type);
    const auto replace = [=](Warp& warp, const Instruction&, LaneMask lanes) {
        forEachLane(lanes, [&](int lane) {
            const auto map = claimMap(warp, lane, address, true);
            // The last dimension has no stride after it.
            if (!map || (field == Stride && dimension == TensorMap::highestRank - 1))
                return;
            const ByteRun run{map->at, TensorMap::bytes};
            const bool isGlobal = map->space == Space::Global;
            if (isGlobal || map->space == Space::Shared)
                warp.block().tell(
                    &Observer::onUnitAccess, warp,
                    UnitAccess{.lane = lane, .kind = UnitAccess::Kind::Write, .runs = {&run, 1}, .isGlobal = isGlobal});
            replaceField(std::span<std::byte, TensorMap::bytes>(map->host, TensorMap::bytes), field,
                         static_cast<int>(dimension), warp.read(value)[lane] & lowBits(8 * type.bytes));
        });
    };
    decoder.add({.action = replace, .sources = {address.base, value}});
}

void decodeMapPublication(Decoder& decoder) {
    Opcode& opcode = decoder.opcode;
    decoder.expectOperands(3);
    opcode.takeMemoryOrder();
    for (const char* modifier : {"global", "shared::cta", "tensormap::generic", "sync", "aligned"})
        decoder.require(opcode.take(modifier), "It copies from .shared::cta to .global, for .tensormap::generic.");
    decoder.require(decoder.integer(decoder.operand(2)) == TensorMap::bytes, "It copies 128 bytes.");
    const Address target = decoder.address(decoder.operand(0), Space::Global);
    const Address source = decoder.address(decoder.operand(1), Space::Shared);
    const auto publish = [target, source](Warp& warp, const Instruction&, LaneMask) {
        const auto from = claimMap(warp, 0, source, false);
        if (const auto to = from ? claimMap(warp, 0, target, true) : std::nullopt)
            doCopy(warp, 0,
                   {.isToGlobal = true,
                    .region = warp.memory().in(Space::Global).find(to->at),
                    .moves = {{from->at, to->at, TensorMap::bytes}}},
                   Unit::Thread, Unit::Thread);
    };
    addWholeWarpMeeting(decoder, true);
    decoder.add({.action = publish, .sources = {target.base, source.base}});
    addWholeWarpMeeting(decoder, true);
}

} // namespace

void decodeTensorMapEdit(Decoder& decoder) {
    decoder.program().hasPartialSync = decoder.program().hasTrueSharedAddresses = true;
    if (decoder.opcode.take("replace"))
        return decodeFieldReplacement(decoder);
    decoder.require(decoder.opcode.take("cp_fenceproxy"), "It needs .replace or .cp_fenceproxy.");
    decodeMapPublication(decoder);
}

} // namespace warpdesk::emulator
