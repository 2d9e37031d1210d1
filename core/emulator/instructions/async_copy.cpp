#include "core/emulator/instructions/families.h"
#include "core/emulator/instructions/lowering.h"
#include "core/emulator/machine/block.h"

namespace warpdesk::emulator {
namespace {

/// The last of `sources` says how many bytes come from global memory, or is a predicate for none. The rest are zeros.
struct CopyAction {
    Address destination;
    Address source;
    int bytes = 0;
    bool takesPredicate = false;

    void operator()(Warp& warp, const Instruction& instruction, LaneMask lanes) const {
        const Lanes& sizes = warp.read(instruction.sources.back());
        const auto sizeOf = [&](int lane) {
            const auto value = static_cast<quint32>(sizes[lane]);
            return takesPredicate ? ((value & 1) != 0 ? 0 : bytes) : static_cast<int>(std::min<quint32>(value, bytes));
        };
        warp.asyncCopies().makeRoom(warp, lanes);
        const Access to(warp, destination, Access::Kind::CopyStart, bytes, lanes);
        noteStored(warp, to, true);
        while (lanes != 0) {
            const int size = sizeOf(firstLane(lanes));
            const LaneMask same = lanesLikeFirst(lanes, sizeOf);
            const Access from(warp, source, Access::Kind::CopySource, bytes, size, size > 0 ? same : 0);
            forEachLane(same & to.in(Space::Shared), [&](int lane) {
                AsyncCopies::Copy copy{.destination = to.addresses[lane], .bytes = bytes};
                if (size > 0)
                    std::memcpy(copy.data.data(), from.host[lane], size);
                warp.asyncCopies().issue(lane, copy);
                // A read that does not wait for the copy must not find the old value either.
                std::memset(to.host[lane], 0, bytes);
            });
            lanes &= ~same;
        }
    }
};

void decodeCopy(Decoder& decoder) {
    Opcode& opcode = decoder.opcode;
    decoder.require(!opcode.takeOneOf({"ca", "cg"}).empty() && opcode.takeSpace() == Space::Shared &&
                        opcode.take("global"),
                    "It copies from .global to .shared, with .ca or .cg.");
    const int hints = opcode.takeCacheHints() ? 1 : 0;
    decoder.expectOperands(3 + hints, 4 + hints);
    const quint64 bytes = decoder.integer(decoder.operand(2));
    decoder.require(bytes == 4 || bytes == 8 || bytes == 16, "It copies 4, 8 or 16 bytes.");
    CopyAction action{decoder.address(decoder.operand(0), Space::Shared),
                      decoder.address(decoder.operand(1), Space::Global), static_cast<int>(bytes)};
    Operand size = decoder.constant(bytes);
    if (decoder.operandCount() == 4 + hints) {
        const std::string_view text = decoder.operand(3);
        const auto symbol = decoder.scope().find(text);
        action.takesPredicate = text.starts_with('!') || (symbol && symbol->first.bits == 1);
        size = decoder.source(text, action.takesPredicate ? OperandType::Predicate : OperandType::Int32);
    }
    decoder.add(
        {.action = action, .sources = {action.destination.base, action.source.base, size}, .unit = Unit::SmallCopy});
}

void addCopyWait(Decoder& decoder, qint64 pendingGroups) {
    decoder.add({.action = [pendingGroups](Warp& warp, const Instruction&, LaneMask lanes) {
        warp.asyncCopies().wait(warp, lanes, pendingGroups);
        warp.block().synchronize({Synchronization::Kind::WorkAwaited, 0, warp.index(), lanes, Unit::SmallCopy});
    }});
}

} // namespace

void decodeAsyncCopy(Decoder& decoder) {
    Opcode& opcode = decoder.opcode;
    decoder.require(opcode.take("async"), "It needs .async.");
    if (opcode.take("bulk"))
        return decodeBulkCopy(decoder);
    if (opcode.take("commit_group")) {
        decoder.expectOperands(0);
        decoder.add(
            {.action = [](Warp& warp, const Instruction&, LaneMask lanes) { warp.asyncCopies().commit(lanes); }});
    } else if (opcode.take("wait_group")) {
        decoder.expectOperands(1);
        addCopyWait(decoder, static_cast<quint32>(decoder.integer(decoder.operand(0))));
    } else if (opcode.take("wait_all")) {
        decoder.expectOperands(0);
        addCopyWait(decoder, -1);
    } else if (opcode.take("mbarrier")) {
        decoder.add({.action = [](Warp& warp, const Instruction&, LaneMask lanes) {
            warp.asyncCopies().handOver(warp, lanes);
        }});
        decodeMbarrier(decoder);
    } else {
        decodeCopy(decoder);
    }
}

} // namespace warpdesk::emulator
