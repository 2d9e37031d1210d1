#include "core/emulator/instructions/families.h"
#include "core/emulator/instructions/lowering.h"
#include "core/emulator/machine/block.h"
#include "core/emulator/machine/row_load.h"
#include "core/emulator/operations/wide_loops.h"

namespace warpdesk::emulator {
namespace {

int bytesOf(const Transfer& transfer) {
    return transfer.type.bytes * static_cast<int>(transfer.registers.size());
}

bool isOrdered(const Instruction& instruction) {
    return instruction.order.strength != Instruction::Strength::Plain;
}

/// Blocks pass a status and a value to each other in one vector, which must not tear.
std::unique_lock<std::mutex> lockIfWide(Warp& warp, const Transfer& transfer, const Access& access) {
    if (transfer.registers.size() == 1 || access.in(Space::Global) == 0 || !isOrdered(warp.instruction()))
        return {};
    return std::unique_lock(warp.block().grid().wideAccessMutex());
}

template <typename Element>
void loadElement(const Access& access, int offset, Lanes& to) {
    forEachLaneUnrolled(access.lanes, [&](int lane) {
        const auto* element = reinterpret_cast<const Element*>(access.host[lane] + offset);
        // NOLINTNEXTLINE(bugprone-signed-char-misuse): a signed load extends its sign.
        to[lane] = static_cast<quint64>(__atomic_load_n(element, __ATOMIC_RELAXED));
    });
}

template <typename Element>
void storeElement(const Access& access, int offset, const Lanes& from) {
    forEachLaneUnrolled(access.lanes, [&](int lane) {
        __atomic_store_n(reinterpret_cast<Element*>(access.host[lane] + offset), static_cast<Element>(from[lane]),
                         __ATOMIC_RELAXED);
    });
}

[[gnu::noinline]] void finishOrderedLoad(Warp& warp, const Transfer& transfer, const Access& access) {
    std::atomic_thread_fence(std::memory_order_acquire);
    for (const Operand& result : transfer.registers)
        notePolled(warp, access, warp.read(result));
}

template <typename Element>
[[gnu::noinline]] WD_WIDE_LOOPS void loadRegisters(const Transfer& transfer, Warp& warp, const Instruction& instruction,
                                                   LaneMask lanes) {
    const Access access(warp, transfer.address, Access::Kind::Load, bytesOf(transfer), lanes & transfer.lanes);
    const auto lock = lockIfWide(warp, transfer, access);
    int offset = 0;
    for (const Operand& result : transfer.registers)
        loadElement<Element>(access, std::exchange(offset, offset + int{sizeof(Element)}), warp.write(result));
    if (isOrdered(instruction))
        finishOrderedLoad(warp, transfer, access);
}

/// For a load of one register, in all lanes.
template <typename Element>
WD_WIDE_LOOPS void loadScalar(const Transfer& transfer, Warp& warp, const Instruction& instruction, LaneMask lanes) {
    if (lanes != allLanes || warp.block().isObserved() || isOrdered(instruction) ||
        !loadRows<Element>(warp, transfer.address, warp.write(transfer.registers.front())))
        loadRegisters<Element>(transfer, warp, instruction, lanes);
}

template <typename Element>
WD_WIDE_LOOPS void storeRegisters(const Transfer& transfer, Warp& warp, const Instruction& instruction,
                                  LaneMask lanes) {
    const Access access(warp, transfer.address, Access::Kind::Store, bytesOf(transfer), lanes & transfer.lanes);
    const auto lock = lockIfWide(warp, transfer, access);
    if (isOrdered(instruction))
        std::atomic_thread_fence(std::memory_order_release);
    int offset = 0;
    for (const Operand& value : transfer.registers)
        storeElement<Element>(access, std::exchange(offset, offset + int{sizeof(Element)}), warp.read(value));
    noteStored(warp, access, true);
}

template <typename Element>
Instruction::Action loadAction(Transfer transfer) {
    if (transfer.registers.size() == 1 && transfer.lanes == allLanes)
        return [transfer = std::move(transfer)](Warp& warp, const Instruction& instruction, LaneMask lanes) {
            loadScalar<Element>(transfer, warp, instruction, lanes);
        };
    return [transfer = std::move(transfer)](Warp& warp, const Instruction& instruction, LaneMask lanes) {
        loadRegisters<Element>(transfer, warp, instruction, lanes);
    };
}

template <typename Element>
Instruction::Action storeAction(Transfer transfer) {
    return [transfer = std::move(transfer)](Warp& warp, const Instruction& instruction, LaneMask lanes) {
        storeRegisters<Element>(transfer, warp, instruction, lanes);
    };
}

/// Reads what `ld` and `st` have in common. `data` is the operand with the registers.
Transfer decodeTransfer(Decoder& decoder, int data) {
    using enum Instruction::Strength;
    Opcode& opcode = decoder.opcode;
    const bool isLoad = data == 0;
    Transfer transfer;
    transfer.order = opcode.takeMemoryOrder();
    const bool isVolatile = opcode.takeOneOf({"weak", "volatile"}) == "volatile";
    opcode.take("mmio");
    const std::string_view cache =
        isLoad ? opcode.takeOneOf({"ca", "cg", "cs", "lu", "cv"}) : opcode.takeOneOf({"wb", "cg", "cs", "wt"});
    // Older code polls by passing the caches, without saying volatile.
    if (transfer.order.strength == Plain && (isVolatile || cache == "cg" || cache == "cv" || cache == "wt"))
        transfer.order.strength = Volatile;
    if (isLoad)
        opcode.take("nc");
    decoder.expectOperands(opcode.takeCacheHints() ? 3 : 2);
    const Space space = opcode.takeSpace();
    transfer.address = decoder.address(decoder.operand(1 - data), space);
    transfer.order.mayBeGlobal = mayBeGlobal(transfer.address.space);
    transfer.isOfCall = space == Space::Parameter && transfer.address.isInFrame;
    transfer.type = decoder.takeType();
    decoder.require(transfer.type.type != OperandType::Predicate, "Memory cannot hold a predicate.");
    const int count = opcode.takeVectorLength() * transfer.type.parts;
    transfer.registers = isLoad ? decoder.results(decoder.operand(data), transfer.type.type, count)
                                : decoder.sources(decoder.operand(data), transfer.type.type, count);
    return transfer;
}

void checkTransfer(Decoder& decoder, const Transfer& transfer) {
    decoder.require(bytesOf(transfer) <= Access::maxBytes, "No access is wider than 32 bytes.");
}

/// Compilers pass a packed struct with accesses that are not aligned. That is no fault, as ptxas lays out the
/// parameters of a call itself. Moves such a transfer to aligned room in the frame, and returns where it was.
std::optional<quint64> alignCallParameter(Decoder& decoder, Transfer& transfer) {
    const quint64 offset = transfer.address.offset;
    const auto bytes = static_cast<quint32>(bytesOf(transfer));
    if (!transfer.isOfCall || bytes == 0 || offset % bytes == 0)
        return std::nullopt;
    const Region* parameter = decoder.scope().routine().variables.find(offset);
    if (!parameter || offset + bytes > parameter->base + parameter->bytes)
        return std::nullopt;
    transfer.address.offset = decoder.scope().addParameter(QString(parameter->name), bytes);
    return offset;
}

void addFrameCopy(Decoder& decoder, quint64 to, quint64 from, int bytes) {
    decoder.add({.action = [=](Warp& warp, const Instruction&, LaneMask lanes) {
        const quint64 frame = warp.strand().frame.localBegin;
        warp.copyLocal(lanes, frame + to, frame + from, bytes);
    }});
}

} // namespace

void notePolled(Warp& warp, const Access& access, const Lanes& values) {
    quint64 hash = 0;
    forEachLane(access.lanes,
                [&](int lane) { hash = std::rotl(hash, 7) * 31 + access.addresses[lane] + 3 * values[lane]; });
    warp.notePoll(hash);
    if (access.in(Space::Global) != 0)
        warp.block().noteGlobalPoll();
}

void noteStored(Warp& warp, const Access& access, bool mayHaveChanged) {
    if (access.in(Space::Global) != 0 && mayHaveChanged)
        warp.block().noteGlobalWrite();
    if ((access.in(Space::Global) | access.in(Space::Shared)) != 0)
        warp.strand().furthestWork = std::max(warp.strand().furthestWork, warp.strand().kernelPosition());
}

void addLoad(Decoder& decoder, Transfer transfer) {
    checkTransfer(decoder, transfer);
    Instruction instruction{.results = transfer.registers,
                            .sources = {transfer.address.base},
                            .element = transfer.type,
                            .role = Instruction::Role::Load,
                            .order = transfer.order,
                            .observes = transfer.order.strength != Instruction::Strength::Plain};
    withUnsignedOf(transfer.type.bytes, [&]<typename Unsigned>(Unsigned) {
        if (transfer.type.isSigned)
            instruction.action = loadAction<std::make_signed_t<Unsigned>>(std::move(transfer));
        else
            instruction.action = loadAction<Unsigned>(std::move(transfer));
    });
    decoder.add(std::move(instruction));
}

void addStore(Decoder& decoder, Transfer transfer) {
    checkTransfer(decoder, transfer);
    Instruction instruction{.values = transfer.registers,
                            .sources = {transfer.address.base},
                            .element = transfer.type,
                            .order = transfer.order};
    withUnsignedOf(transfer.type.bytes, [&]<typename Unsigned>(Unsigned) {
        instruction.action = storeAction<Unsigned>(std::move(transfer));
    });
    decoder.add(std::move(instruction));
}

void addFrameTransfer(Decoder& decoder, const Symbol& registers, quint32 place, bool isStore) {
    Transfer transfer{.address = {.offset = place, .space = Space::Local, .isInFrame = true},
                      .type = untypedData(static_cast<int>(registers.bytes) / registers.registers)};
    for (Operand part = registers.first; std::ssize(transfer.registers) < registers.registers; ++part.index)
        transfer.registers.push_back(part);
    (isStore ? addStore : addLoad)(decoder, std::move(transfer));
}

void decodeLoad(Decoder& decoder) {
    Transfer transfer = decodeTransfer(decoder, 0);
    if (const auto packed = alignCallParameter(decoder, transfer))
        addFrameCopy(decoder, transfer.address.offset, *packed, bytesOf(transfer));
    addLoad(decoder, std::move(transfer));
}

void decodeStore(Decoder& decoder) {
    if (decoder.opcode.take("async"))
        return decodeRemoteStore(decoder);
    if (decoder.opcode.take("bulk"))
        return decodeBulkStore(decoder);
    Transfer transfer = decodeTransfer(decoder, 1);
    const auto packed = alignCallParameter(decoder, transfer);
    addStore(decoder, transfer);
    if (packed)
        addFrameCopy(decoder, *packed, transfer.address.offset, bytesOf(transfer));
}

} // namespace warpdesk::emulator
