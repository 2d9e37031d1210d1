#include "core/emulator/instructions/tcgen05.h"

#include "core/emulator/instructions/families.h"
#include "core/emulator/instructions/lowering.h"
#include "core/emulator/machine/bulk_transfer.h"

// The allocation of tensor memory, and the waits for the work on it.
namespace warpdesk::emulator {
namespace {

quint32 uniformValue(Warp& warp, Operand operand) {
    return static_cast<quint32>(warp.read(operand)[0]);
}

ByteRun runOfColumns(Block& block, quint32 first, quint32 columns) {
    return {block.tensorMemory().offset() + TensorCell{0, first}.offset(), columns * tensorColumnBytes};
}

void decodeAllocation(Decoder& decoder, int blocks) {
    decoder.expectOperands(2);
    decoder.opcode.take("b32");
    const Address address = decoder.address(decoder.operand(0), decoder.opcode.takeSpace());
    const Operand count = decoder.source(decoder.operand(1), OperandType::Int32);
    const auto allocate = [=](Warp& warp, const Instruction&, LaneMask) {
        const quint32 columns = uniformValue(warp, count);
        const auto first = blocksWorkingFor(warp, 0, blocks).empty()
                               ? std::nullopt
                               : warp.block().tensorMemory().allocate(warp, columns);
        if (!first)
            return;
        warp.block().tell(&Observer::onOverwrite, runOfColumns(warp.block(), *first, columns), false);
        const Access access(warp, address, Access::Kind::Output, 4, laneBit(0));
        writeBits(access.host[0], 4, *first);
    };
    decoder.add({.action = allocate, .sources = {address.base, count}});
    addWholeWarpMeeting(decoder, true);
}

void decodeDeallocation(Decoder& decoder) {
    decoder.expectOperands(2);
    decoder.opcode.take("b32");
    const Operand address = decoder.source(decoder.operand(0), OperandType::Int32);
    const Operand count = decoder.source(decoder.operand(1), OperandType::Int32);
    const auto free = [=](Warp& warp, const Instruction&, LaneMask) {
        const TensorCell first = TensorCell::at(uniformValue(warp, address));
        const quint32 columns = uniformValue(warp, count);
        if (!warp.block().tensorMemory().free(warp, first, columns))
            return;
        // Its next owner writes it, so all uses must be over.
        const ByteRun run = runOfColumns(warp.block(), first.column, columns);
        warp.block().tell(&Observer::onUnitAccess, warp,
                          UnitAccess{.kind = UnitAccess::Kind::Write, .runs = {&run, 1}});
    };
    decoder.add({.action = free, .sources = {address, count}});
}

void decodeCommit(Decoder& decoder) {
    Opcode& opcode = decoder.opcode;
    std::ignore = takeBlockCount(decoder);
    decoder.require(opcode.take("mbarrier::arrive::one") && opcode.take("b64"), "It arrives once on an mbarrier.");
    const bool isMulticast = opcode.take("multicast::cluster");
    decoder.expectOperands(isMulticast ? 2 : 1);
    const Address address = decoder.address(decoder.operand(0), opcode.takeSpace());
    const Operand mask = isMulticast ? decoder.source(decoder.operand(1), OperandType::Int16) : Operand();
    const auto commit = [=](Warp& warp, const Instruction&, LaneMask lanes) {
        Cluster& cluster = warp.block().cluster();
        forEachLane(lanes, [&](int lane) {
            const quint64 at = addressOfLane(warp, address, lane);
            // Compilers give it a shared address too where it is written as taking a generic one.
            const auto offset =
                locateMbarrier(warp, lane, at < clusterWindowBytes ? Space::Cluster : address.space, at);
            const auto ranks = static_cast<quint32>(warp.read(mask)[lane] & 0xffff);
            if (!offset || !checkRanks(warp, lane, ranks))
                return;
            forEachLane(isMulticast ? ranks : laneBit(cluster.ownerOf(*offset).rank()), [&](int rank) {
                if (const quint32 barrier = cluster.offsetIn(rank, *offset); touchMbarrier(warp, lane, barrier))
                    cluster.mbarriers().update(warp, lane, barrier, {.arrivals = 1, .unit = Unit::TensorCore});
            });
        });
    };
    decoder.add({.action = commit, .sources = {address.base, mask}, .order = {Instruction::Strength::Atomic}});
}

void decodeWholeWarpForm(Decoder& decoder, std::string_view name) {
    decoder.require(decoder.opcode.take("sync") && decoder.opcode.take("aligned"), "It needs .sync and .aligned.");
    addWholeWarpMeeting(decoder, true);
    if (name == "ld" || name == "st")
        return decodeTensorTransfer(decoder, name == "st");
    if (name.starts_with("wait")) {
        decoder.expectOperands(0);
        const Unit unit = name == "wait::ld" ? Unit::TensorLoad : Unit::TensorStore;
        return decoder.add({.action = [unit](Warp& warp, const Instruction&, LaneMask lanes) {
            warp.block().synchronize({Synchronization::Kind::WorkAwaited, 0, warp.index(), lanes, unit});
        }});
    }
    const int blocks = takeBlockCount(decoder);
    if (name == "alloc")
        return decodeAllocation(decoder, blocks);
    if (name == "dealloc")
        return decodeDeallocation(decoder);
    decoder.expectOperands(0);
    decoder.add({.action = [](Warp& warp, const Instruction&, LaneMask) { warp.block().tensorMemory().relinquish(); }});
}

} // namespace

int takeBlockCount(Decoder& decoder) {
    const std::string_view group = decoder.opcode.takeOneOf({"cta_group::1", "cta_group::2"});
    decoder.require(!group.empty(), "It needs .cta_group::1 or .cta_group::2.");
    return group.ends_with('2') ? 2 : 1;
}

Operand decodeTensorAddress(Decoder& decoder, std::string_view text) {
    const auto inside = insideOf(text, '[');
    decoder.require(inside.has_value(), "An address in tensor memory stands in brackets.");
    return decoder.source(inside.value_or(text), OperandType::Int32);
}

std::vector<Block*> blocksWorkingFor(Warp& warp, int lane, int count) {
    Block& own = warp.block();
    if (count == 1)
        return {&own};
    std::deque<Block>& blocks = own.cluster().blocks();
    const auto peer = static_cast<std::size_t>(own.rank() ^ 1);
    if (peer < blocks.size() && !blocks[peer].isFinished())
        return {&blocks[own.rank() & ~1], &blocks[own.rank() | 1]};
    if (peer < blocks.size())
        warp.haltForMisuse(Problem::EarlyExit, lane, "works for a pair of blocks, whose other block has exited",
                           "Let both wait at the cluster's barrier before they exit.");
    else
        warp.haltForMisuse(Problem::TensorMemory, lane, "works for a pair of blocks, but its block has no partner",
                           "Launch it in clusters of an even count of blocks.");
    return {};
}

void decodeTcgen05(Decoder& decoder) {
    Program& program = decoder.program();
    program.hasPartialSync = program.hasTrueSharedAddresses = program.usesTensorMemory = true;
    const std::string_view name =
        decoder.opcode.takeOneOf({"mma", "cp", "commit", "fence::before_thread_sync", "fence::after_thread_sync", "ld",
                                  "st", "wait::ld", "wait::st", "alloc", "dealloc", "relinquish_alloc_permit"});
    if (name.empty())
        return decoder.refuse("Its operation is not supported.");
    if (name == "mma")
        return decodeTensorProduct(decoder);
    if (name == "cp")
        return decodeTensorCopy(decoder);
    if (name == "commit")
        return decodeCommit(decoder);
    if (!name.starts_with("fence"))
        return decodeWholeWarpForm(decoder, name);
    // These only keep ptxas from moving instructions.
    decoder.expectOperands(0);
    decoder.add({.action = [](Warp&, const Instruction&, LaneMask) {}});
}

} // namespace warpdesk::emulator
