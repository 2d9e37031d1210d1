#include "core/emulator/instructions/families.h"
#include "core/emulator/instructions/lowering.h"
#include "core/emulator/machine/atomic_update.h"
#include "core/emulator/machine/bulk_transfer.h"
#include "core/emulator/machine/cluster.h"
#include "core/emulator/machine/meeting.h"

#include <QHash>

// How the blocks of a cluster find, wait for and write to each other.
namespace warpdesk::emulator {
namespace {

constexpr quint64 rankBits = clusterWindowBytes - windowBytes;
constexpr quint32 responseBytes = 16;

void mapToRank(const Operation& /*operation*/, Lanes* const* results, const Lanes* const* sources) {
    *results[0] = lanesOf([&](int lane) {
        // A rank that no cluster has must not lead to another's memory.
        const quint64 rank = std::min<quint32>(static_cast<quint32>((*sources[1])[lane]), maxClusterBlocks - 1);
        return ((*sources[0])[lane] & ~rankBits) | (rank * windowBytes);
    });
}

quint64 rankInAddress(quint64 address, quint64 /*modifiers*/) {
    return (address & rankBits) / windowBytes;
}

/// Writes bytes that come from no memory into a block, and signals its mbarrier.
void sendToBlock(Warp& warp, int lane, ByteRun run, quint32 barrier, UnitAccess::Kind kind,
                 const std::function<void(std::byte*)>& write) {
    Block& block = warp.block();
    block.tell(
        &Observer::onUnitAccess, warp,
        UnitAccess{.unit = Unit::BarrierCopy, .lane = lane, .kind = kind, .runs = {&run, 1}, .barrier = barrier});
    if (kind == UnitAccess::Kind::Write)
        block.tell(&Observer::onOverwrite, run, true);
    write(&block.cluster().memory()[run.at]);
    block.cluster().mbarriers().update(warp, lane, barrier, {.landedBytes = run.bytes, .unit = Unit::BarrierCopy});
}

/// `st.async` and `red.async`. `values` has what they store.
struct RemoteStore {
    Address target;
    Address barrier;
    int elementBytes = 0;
    AtomicOperation reduction = nullptr;

    void operator()(Warp& warp, const Instruction& instruction, LaneMask lanes) const {
        const auto bytes = static_cast<quint32>(elementBytes * instruction.values.size());
        Cluster& cluster = warp.block().cluster();
        forEachLane(lanes, [&](int lane) {
            const auto range = claimShared(warp, lane, target.space, addressOfLane(warp, target, lane), bytes,
                                           static_cast<int>(bytes), true);
            const auto signal = locateMbarrier(warp, lane, barrier.space, addressOfLane(warp, barrier, lane));
            if (!range || !signal)
                return;
            if (&cluster.ownerOf(range->at) != &cluster.ownerOf(*signal))
                return warp.haltForMisuse(Problem::BadDescriptor, lane,
                                          "stores into one block, with an mbarrier in another",
                                          "The mbarrier must be in the block that receives the data.");
            const auto write = [&](std::byte* place) {
                quint64 found = 0;
                for (const Operand& value : instruction.values) {
                    if (reduction)
                        updateAtomically(place, elementBytes, reduction, warp.read(value)[lane], 0, found);
                    else
                        writeBits(place, elementBytes, warp.read(value)[lane]);
                    place += elementBytes;
                }
            };
            sendToBlock(warp, lane, {range->at, bytes}, *signal,
                        reduction ? UnitAccess::Kind::Reduce : UnitAccess::Kind::Write, write);
        });
    }
};

/// Takes the next cluster that has not started. The response has its first block's x, y and z, and then 1; or zeros.
struct Cancellation {
    Address response;
    Address barrier;
    bool tellsAll = false;

    void cancel(Warp& warp, int lane) const {
        Cluster& cluster = warp.block().cluster();
        const auto range = claimShared(warp, lane, response.space, addressOfLane(warp, response, lane), responseBytes,
                                       responseBytes, true);
        const auto signal = locateMbarrier(warp, lane, barrier.space, addressOfLane(warp, barrier, lane));
        if (!range || !signal)
            return;
        std::array<quint32, 4> words{};
        if (const auto number = cluster.grid().claimCluster()) {
            std::ranges::copy(cluster.grid().blockIndexOf(*number, 0), words.begin());
            words.back() = 1;
            cluster.grid().noteFinishedCluster();
        }
        forEachLane(tellsAll ? static_cast<quint32>(lowBits(cluster.size())) : laneBit(warp.block().rank()),
                    [&](int rank) {
                        if (touchMbarrier(warp, lane, cluster.offsetIn(rank, *signal)))
                            sendToBlock(warp, lane, {cluster.offsetIn(rank, range->at), responseBytes},
                                        cluster.offsetIn(rank, *signal), UnitAccess::Kind::Write,
                                        [&](std::byte* place) { std::memcpy(place, words.data(), responseBytes); });
                    });
    }

    void operator()(Warp& warp, const Instruction& /*instruction*/, LaneMask lanes) const {
        forEachLane(lanes, [&](int lane) { cancel(warp, lane); });
    }
};

quint64 wordOfHalf(quint64 half, quint64 shift) {
    return half >> shift & 0xffff'ffff;
}

void decodeCancellationQuery(Decoder& decoder) {
    Opcode& opcode = decoder.opcode;
    decoder.expectOperands(2);
    const Operands halves = decoder.sources(decoder.operand(1), OperandType::Int64, 2);
    const auto addWord = [&](Operand result, std::size_t word) {
        addOperation(decoder, unaryOperation<wordOfHalf>(word % 2 * 32), Spread::Bits, {result}, {halves[word / 2]});
    };
    if (opcode.take("is_canceled") && opcode.take("pred"))
        return addWord(decoder.result(decoder.operand(0), OperandType::Predicate), 3);
    const std::string_view name =
        opcode.takeOneOf({"get_first_ctaid", "get_first_ctaid::x", "get_first_ctaid::y", "get_first_ctaid::z"});
    decoder.require(!name.empty() && opcode.take("b32"), "It needs .is_canceled or .get_first_ctaid.");
    const bool isVector = opcode.take("v4");
    const Operands results = decoder.results(decoder.operand(0), OperandType::Int32, isVector ? 4 : 1);
    for (std::size_t index = 0; index < results.size(); ++index)
        addWord(results[index], isVector || name.find(':') == name.npos ? index : name.back() - 'x');
}

} // namespace

void decodeAddressMapping(Decoder& decoder) {
    const bool maps = decoder.opcode.name() == "mapa";
    decoder.expectOperands(maps ? 3 : 2);
    decoder.opcode.takeSpace();
    const OperandType type = decoder.takeType().type;
    decoder.program().hasTrueSharedAddresses = true;
    const Operand address = decoder.source(decoder.operand(1), type);
    if (maps)
        addOperation(decoder, {.compute = mapToRank, .sources = {type, OperandType::Int32}}, Spread::Whole,
                     {decoder.result(decoder.operand(0), type)},
                     {address, decoder.source(decoder.operand(2), OperandType::Int32)});
    else
        addOperation(decoder, unaryOperation<rankInAddress>(0, type), Spread::Whole,
                     {decoder.result(decoder.operand(0), OperandType::Int32)}, {address});
}

void decodeClusterBarrier(Decoder& decoder) {
    Opcode& opcode = decoder.opcode;
    decoder.expectOperands(0);
    const std::string_view name = opcode.takeOneOf({"arrive", "wait"});
    decoder.require(!name.empty(), "It needs .arrive or .wait.");
    const bool waits = name == "wait";
    const bool releases = opcode.takeOneOf({"relaxed", "release", "acquire"}) != "relaxed";
    opcode.take("aligned");
    decoder.program().hasPartialSync = decoder.program().hasTrueSharedAddresses = true;
    decoder.program().hasRelaxedArrivals |= !releases;
    const auto complete = [waits, releases](Warp& warp, const Meeting&) {
        ClusterBarrier& barrier = warp.block().cluster().barrier();
        waits ? barrier.wait(warp) : barrier.arrive(warp, releases);
    };
    decoder.add({.action = joinMeeting,
                 .rendezvous = std::make_shared<Rendezvous>(qHash(QByteArrayView(name)), std::nullopt, complete),
                 .isBlockBarrier = waits});
}

void decodeRemoteStore(Decoder& decoder) {
    Opcode& opcode = decoder.opcode;
    decoder.require(opcode.take("mbarrier::complete_tx::bytes"), "Only its form with an mbarrier is supported.");
    decoder.expectOperands(3);
    opcode.takeMemoryOrder();
    opcode.take("weak");
    const Space space = opcode.takeSpace();
    const DataType type = decoder.takeType();
    RemoteStore action{decoder.address(decoder.operand(0), space), decoder.address(decoder.operand(2), space),
                       type.bytes};
    if (opcode.name() == "red")
        action.reduction = takeReduction(decoder, opcode.text().substr(opcode.text().rfind('.') + 1), false);
    decoder.program().hasPartialSync = decoder.program().hasTrueSharedAddresses = true;
    const Operands values = decoder.sources(decoder.operand(1), type.type, opcode.takeVectorLength() * type.parts);
    decoder.add({.action = action,
                 .values = values,
                 .sources = {action.target.base, action.barrier.base},
                 .unit = Unit::BarrierCopy});
}

void decodeLaunchControl(Decoder& decoder) {
    Opcode& opcode = decoder.opcode;
    opcode.take("b128");
    if (opcode.take("query_cancel"))
        return decodeCancellationQuery(decoder);
    decoder.require(opcode.take("try_cancel") && opcode.take("async") && opcode.take("mbarrier::complete_tx::bytes"),
                    "It needs .try_cancel or .query_cancel.");
    decoder.expectOperands(2);
    const Space space = opcode.takeSpace();
    const Cancellation action{decoder.address(decoder.operand(0), space), decoder.address(decoder.operand(1), space),
                              opcode.take("multicast::cluster::all")};
    Program& program = decoder.program();
    program.hasPartialSync = program.hasTrueSharedAddresses = program.dependsOnTiming = true;
    decoder.add({.action = action, .sources = {action.response.base, action.barrier.base}});
}

} // namespace warpdesk::emulator
