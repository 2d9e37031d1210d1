#include "core/emulator/instructions/families.h"
#include "core/emulator/instructions/lowering.h"
#include "core/emulator/machine/cluster.h"
#include "core/emulator/machine/tensor_box.h"

#include <algorithm>

// `cp.async.bulk` and `cp.reduce.async.bulk`, with and without a tensor map.
namespace warpdesk::emulator {
namespace {

constexpr int bulkAlignment = 16;

/// As `red` names them, by TensorMap::DataType.
constexpr std::array<std::string_view, 16> reducedTypes{"",    "",    "u32",  "s32", "u64", "s64", "f16",
                                                        "f32", "f64", "bf16", "f32", "f32", "f32"};

struct BulkAction {
    Address target;
    Address source;
    bool isFromGlobal = false;
    bool isToGlobal = false;
    std::optional<Address> barrier;
    std::optional<Operand> ranks;
    bool isOfPair = false;
    // Without a tensor map.
    Operand size;
    int elementBytes = 0;
    // With one, whose address stands for the global side.
    int dimensions = 0;
    Operands coordinates;
    bool reduces = false;
    /// By the map's type, or else the first. Null for a type that has no such reduction.
    std::array<AtomicOperation, reducedTypes.size()> reductions{};

    [[nodiscard]] std::optional<BulkCopy> planRange(Warp& warp, int lane) const {
        const auto bytes = static_cast<quint32>(warp.read(size)[lane]);
        if (bytes % bulkAlignment != 0) {
            warp.haltForMisuse(Problem::Misaligned, lane,
                               fill("copies %1, which is not a multiple of 16", counted(bytes, "byte")),
                               "Pad the data, or copy the rest with ordinary loads and stores.");
            return std::nullopt;
        }
        BulkCopy copy{isFromGlobal, isToGlobal};
        if (bytes == 0)
            return copy;
        const auto claim = [&](const Address& address, bool isWrite) {
            return claimRange(warp, lane, address.space, addressOfLane(warp, address, lane), bytes, bulkAlignment,
                              isWrite);
        };
        const auto from = claim(source, false);
        const auto to = from ? claim(target, true) : std::nullopt;
        if (!to)
            return std::nullopt;
        copy.region = warp.memory().in(Space::Global).find(isToGlobal ? to->at : from->at);
        copy.moves = {{from->at, to->at, bytes}};
        copy.reduction = reductions.front();
        copy.elementBytes = elementBytes;
        return copy;
    }

    [[nodiscard]] std::optional<BulkCopy> planBox(Warp& warp, int lane) const {
        const auto map = readTensorMap(warp, lane, isFromGlobal ? source : target, dimensions);
        if (!map)
            return std::nullopt;
        TensorBox box{*map};
        for (const Operand& coordinate : coordinates)
            (std::ssize(coordinates) == dimensions || box.corner.isEmpty() ? box.corner : box.rows)
                .append(static_cast<qint32>(warp.read(coordinate)[lane]));
        const AtomicOperation reduction = reductions[map->dataType];
        if (reduces && reduction == nullptr) {
            warp.haltForMisuse(Problem::BadDescriptor, lane,
                               "reduces with an operation that the tensor map's type lacks");
            return std::nullopt;
        }
        std::optional<BulkCopy> copy = planBoxCopy(warp, lane, box, isFromGlobal ? target : source, isFromGlobal);
        if (copy) {
            copy->reduction = reduction;
            copy->elementBytes = map->elementBits() / 8;
        }
        return copy;
    }

    void issue(Warp& warp, int lane) const {
        std::optional<BulkCopy> copy = dimensions > 0 ? planBox(warp, lane) : planRange(warp, lane);
        if (!copy)
            return;
        if (!barrier) {
            doCopy(warp, lane, *copy, Unit::StoreSource, Unit::StoreTarget);
            for (const Unit unit : {Unit::StoreSource, Unit::StoreTarget})
                warp.block().synchronize({Synchronization::Kind::WorkIssued, 0, warp.index(), laneBit(lane), unit});
            return;
        }
        const quint64 address = addressOfLane(warp, *barrier, lane);
        if (const auto offset = locateMbarrier(warp, lane, barrier->space, address))
            doCopy(
                warp, lane, std::move(*copy),
                {*offset, ranks ? std::optional<quint32>(warp.read(*ranks)[lane] & 0xffff) : std::nullopt, isOfPair});
    }

    void operator()(Warp& warp, const Instruction& instruction, LaneMask lanes) const {
        // CUTLASS has all lanes of a warp issue one store, which leaves the same bytes in any order.
        const bool countsOnce = isToGlobal && !reduces;
        while (lanes != 0 && !warp.block().grid().isHalted()) {
            const int lane = firstLane(lanes);
            issue(warp, lane);
            LaneMask alike = countsOnce ? lanes : laneBit(lane);
            for (const Operand& operand : instruction.sources) {
                const Lanes& values = warp.read(operand);
                alike &= lanesWhere([&](int other) { return values[other] == values[lane]; });
            }
            lanes &= ~alike;
        }
    }
};

void decodeBulkGroup(Decoder& decoder, bool waits) {
    decoder.expectOperands(waits ? 1 : 0);
    const auto pending = static_cast<quint32>(waits ? decoder.integer(decoder.operand(0)) : 0);
    const bool isOfSources = waits && decoder.opcode.take("read");
    const auto kind = waits ? Synchronization::Kind::GroupsAwaited : Synchronization::Kind::GroupCommitted;
    decoder.add({.action = [=](Warp& warp, const Instruction&, LaneMask lanes) {
        warp.block().synchronize({kind, pending, warp.index(), lanes, Unit::StoreSource});
        if (!isOfSources)
            warp.block().synchronize({kind, pending, warp.index(), lanes, Unit::StoreTarget});
    }});
}

/// The spaces in the order written: the target's, then the source's.
std::array<Space, 2> takeDirection(Decoder& decoder) {
    std::vector<Space> spaces;
    for (const std::string_view modifier : std::vector(decoder.opcode.left()))
        if (modifier == "global" || modifier.starts_with("shared")) {
            spaces.push_back(Opcode(std::string("cp.").append(modifier)).takeSpace());
            decoder.opcode.take(modifier);
        }
    decoder.require(spaces.size() == 2 && spaces != std::vector(2, Space::Global),
                    "It copies between shared and global memory, or between blocks.");
    spaces.resize(2, Space::Shared);
    return {spaces[0], spaces[1]};
}

/// "[map, {x, y}]".
Address decodeTensorOperand(Decoder& decoder, std::string_view text, BulkAction& action) {
    Opcode& opcode = decoder.opcode;
    const std::string_view dimensions = opcode.takeOneOf({"1d", "2d", "3d", "4d", "5d"});
    action.dimensions = dimensions.empty() ? 1 : dimensions.front() - '0';
    const bool hasRows = opcode.takeOneOf({"tile", "tile::gather4", "tile::scatter4"}).ends_with('4');
    const std::vector<std::string_view> parts = splitList(insideOf(text, '[').value_or(""));
    if (parts.size() != 2 || dimensions.empty() || (hasRows && action.dimensions != 2)) {
        decoder.refuse("It needs a count of dimensions, and a tensor map with as many coordinates.");
        return {};
    }
    action.coordinates = decoder.sources(parts[1], OperandType::Int32, hasRows ? 5 : action.dimensions);
    return decoder.addressInBrackets(parts[0], Space::Generic);
}

void takeBulkReduction(Decoder& decoder, BulkAction& action) {
    Opcode& opcode = decoder.opcode;
    action.reduces = true;
    if (action.dimensions == 0) {
        const std::string_view type =
            opcode.takeOneOf({"f16", "bf16", "b32", "u32", "s32", "b64", "u64", "s64", "f32", "f64"});
        action.elementBytes = dataTypeNamed(type).value_or(DataType()).bytes;
        // Unlike `red` in global memory, this keeps subnormals.
        action.reductions.front() = takeReduction(decoder, type, action.isToGlobal && type != "f32");
        return;
    }
    const std::string_view name = opcode.takeOneOf({"add", "min", "max", "inc", "dec", "and", "or", "xor"});
    decoder.require(!name.empty(), "It needs an operation.");
    std::ranges::transform(reducedTypes, action.reductions.begin(),
                           [&](std::string_view type) { return reductionOf(name, type, true); });
    for (const auto keepsSubnormals : {TensorMap::F32, TensorMap::Tf32})
        action.reductions[keepsSubnormals] = reductionOf(name, "f32", false);
}

void decodeBulkPrefetch(Decoder& decoder) {
    decoder.opcode.takeAll();
    decoder.add({.action = [](Warp&, const Instruction&, LaneMask) {}});
}

} // namespace

void decodeBulkCopy(Decoder& decoder) {
    Opcode& opcode = decoder.opcode;
    if (const std::string_view group = opcode.takeOneOf({"commit_group", "wait_group"}); !group.empty())
        return decodeBulkGroup(decoder, group == "wait_group");
    if (opcode.take("prefetch"))
        return decodeBulkPrefetch(decoder);
    if (std::ranges::any_of(opcode.left(), [](std::string_view modifier) { return modifier.starts_with("im2col"); }))
        return decoder.refuse("Only tiled tensor copies are supported, not im2col.");
    decoder.program().hasPartialSync = decoder.program().hasTrueSharedAddresses = true;
    const auto [targetSpace, sourceSpace] = takeDirection(decoder);
    BulkAction action{.isFromGlobal = sourceSpace == Space::Global, .isToGlobal = targetSpace == Space::Global};
    const bool isTensor = opcode.take("tensor");
    decoder.require(!isTensor || action.isFromGlobal || action.isToGlobal, "A tensor is in global memory.");
    const auto sideOf = [&](int index, Space space) {
        return isTensor && space == Space::Global ? decodeTensorOperand(decoder, decoder.operand(index), action)
                                                  : decoder.address(decoder.operand(index), space);
    };
    action.target = sideOf(0, targetSpace);
    action.source = sideOf(1, sourceSpace);
    int next = 2;
    if (!isTensor)
        action.size = decoder.source(decoder.operand(next++), OperandType::Int32);
    decoder.require(opcode.take(action.isToGlobal ? "bulk_group" : "mbarrier::complete_tx::bytes"),
                    "A copy to global memory ends with a group, and any other on an mbarrier.");
    action.isOfPair = opcode.takeOneOf({"cta_group::1", "cta_group::2"}) == "cta_group::2";
    if (!action.isToGlobal)
        action.barrier = decoder.address(decoder.operand(next++), action.isOfPair ? Space::Cluster : targetSpace);
    if (opcode.take("multicast::cluster"))
        action.ranks = decoder.source(decoder.operand(next++), OperandType::Int16);
    if (opcode.take("reduce"))
        takeBulkReduction(decoder, action);
    // The policy of a hint may be left out.
    const int hints = opcode.takeCacheHints() ? 1 : 0;
    if (opcode.left().empty())
        decoder.expectOperands(next, next + hints);

    Operands sources = action.coordinates;
    sources.insert(sources.end(), {action.target.base, action.source.base, action.size,
                                   action.barrier.value_or(Address()).base, action.ranks.value_or(Operand())});
    decoder.add({.action = action,
                 .sources = std::move(sources),
                 .unit = action.isToGlobal ? Unit::StoreSource : Unit::BarrierCopy});
}

void decodeBulkStore(Decoder& decoder) {
    decoder.expectOperands(3);
    decoder.opcode.take("weak");
    decoder.require(decoder.integer(decoder.operand(2)) == 0, "It stores zeros.");
    const Address address = decoder.address(decoder.operand(0), decoder.opcode.takeSpace());
    const Operand size = decoder.source(decoder.operand(1), OperandType::Int32);
    const auto clear = [address, size](Warp& warp, const Instruction&, LaneMask lanes) {
        forEachLane(lanes, [&](int lane) {
            const auto bytes = static_cast<quint32>(warp.read(size)[lane]);
            if (const auto range =
                    claimShared(warp, lane, address.space, addressOfLane(warp, address, lane), bytes, 8, true))
                doCopy(warp, lane, {.fills = {{{range->at, bytes}}}}, Unit::Thread, Unit::Thread);
        });
    };
    decoder.program().hasPartialSync = decoder.program().hasTrueSharedAddresses = true;
    decoder.add({.action = clear, .sources = {address.base, size}});
}

} // namespace warpdesk::emulator
