#include "core/emulator/instructions/families.h"
#include "core/emulator/instructions/lowering.h"
#include "core/emulator/machine/atomic_update.h"
#include "core/emulator/machine/block.h"

namespace warpdesk::emulator {
namespace {

constexpr int maxAtomicElements = 8;

/// `values` has each element's operand b, and then for `cas` each one's c.
struct AtomicAction {
    Address address;
    AtomicOperation inGlobal = nullptr;
    AtomicOperation elsewhere = nullptr;
    int elementBytes = 0;
    int elements = 1;
    bool isB128 = false; ///< Its two elements are compared and swapped as one.
    bool exchanges = false;

    bool updateLane(Warp& warp, const Access& access, int lane, std::span<Lanes> found) const {
        const Operands& values = warp.instruction().values;
        const auto operand = [&](int index) { return index < std::ssize(values) ? warp.read(values[index])[lane] : 0; };
        std::byte* place = access.host[lane];
        if (isB128) {
            const std::scoped_lock lock(warp.block().grid().wideAccessMutex());
            const std::array old{found[0][lane] = readBits(place, 8), found[1][lane] = readBits(place + 8, 8)};
            const std::array first{operand(0), operand(1)};
            const std::array updated = exchanges ? first : first == old ? std::array{operand(2), operand(3)} : old;
            std::memcpy(place, updated.data(), sizeof updated);
            return updated != old;
        }
        const AtomicOperation operation = hasLane(access.in(Space::Global), lane) ? inGlobal : elsewhere;
        bool hasChanged = false;
        for (int index = 0; index < elements; ++index, place += elementBytes)
            hasChanged |= updateAtomically(place, elementBytes, operation, operand(index), operand(elements + index),
                                           found[index][lane]);
        return hasChanged;
    }

    void operator()(Warp& warp, const Instruction& instruction, LaneMask lanes) const {
        const Access access(warp, address, exchanges ? Access::Kind::Exchange : Access::Kind::Update,
                            elementBytes * elements, lanes);
        std::array<Lanes, maxAtomicElements> found;
        bool hasChanged = false;
        forEachLane(lanes, [&](int lane) { hasChanged |= updateLane(warp, access, lane, found); });
        if (instruction.observes)
            notePolled(warp, access, found[0]);
        for (std::size_t index = 0; index < instruction.results.size(); ++index)
            copyLanes(warp.write(instruction.results[index]), found[index], lanes);
        noteStored(warp, access, hasChanged);
    }
};

} // namespace

AtomicOperation reductionOf(std::string_view name, std::string_view type, bool isInGlobalMemory) {
    std::string text = std::string("red.").append(name).append(type.ends_with("f16") ? ".noftz." : ".").append(type);
    // Logic takes an integer as bits.
    if ((name == "and" || name == "or" || name == "xor") && (type.starts_with('u') || type.starts_with('s')))
        text[text.size() - type.size()] = 'b';
    return decodeAtomic(text, isInGlobalMemory).value_or(nullptr);
}

AtomicOperation takeReduction(Decoder& decoder, std::string_view type, bool isInGlobalMemory) {
    decoder.opcode.take("noftz");
    const AtomicOperation reduction = reductionOf(
        decoder.opcode.takeOneOf({"add", "min", "max", "inc", "dec", "and", "or", "xor"}), type, isInGlobalMemory);
    decoder.require(reduction != nullptr, "It has no such operation on that type.");
    return reduction;
}

void decodeAtomicAccess(Decoder& decoder) {
    Opcode& opcode = decoder.opcode;
    if (opcode.name() == "red" && opcode.take("async"))
        return decodeRemoteStore(decoder);
    const int first = opcode.name() == "atom" ? 1 : 0; // The operand with the address.
    MemoryOrder order = opcode.takeMemoryOrder();
    order.strength = Instruction::Strength::Atomic;
    opcode.take("noftz");
    const std::string_view name =
        opcode.takeOneOf({"add", "min", "max", "inc", "dec", "and", "or", "xor", "exch", "cas"});
    const DataType type = decoder.takeType();
    AtomicAction action{.address = decoder.address(decoder.operand(first), opcode.takeSpace()),
                        .elementBytes = type.bytes,
                        .elements = opcode.takeVectorLength() * type.parts,
                        .isB128 = type.parts == 2,
                        .exchanges = name == "exch"};
    const bool swapsIfEqual = name == "cas";
    const int valueCount = swapsIfEqual ? 2 : 1;
    decoder.expectOperands(first + 1 + valueCount + (opcode.takeCacheHints() ? 1 : 0));
    decoder.require(action.elementBytes * action.elements <= 16 && action.elements <= maxAtomicElements,
                    "No atomic is wider than 16 bytes.");
    if (action.isB128) {
        decoder.require(swapsIfEqual || action.exchanges, "Only cas and exch take a b128.");
    } else {
        const auto inGlobal = decodeAtomic(opcode.text(), true);
        const auto elsewhere = decodeAtomic(opcode.text(), false);
        if (!inGlobal || !elsewhere)
            return decoder.refuse((inGlobal ? elsewhere : inGlobal).error());
        action.inGlobal = *inGlobal;
        action.elsewhere = *elsewhere;
    }
    order.mayBeGlobal = mayBeGlobal(action.address.space);

    Instruction instruction{.action = action,
                            .sources = {action.address.base},
                            .element = untypedData(action.elementBytes),
                            .role = swapsIfEqual ? Instruction::Role::CompareAndSwap : Instruction::Role::Atomic,
                            .order = order};
    if (first == 1)
        instruction.results = decoder.results(decoder.operand(0), type.type, action.elements);
    for (int value = 1; value <= valueCount; ++value)
        for (const Operand& element : decoder.sources(decoder.operand(first + value), type.type, action.elements))
            instruction.values.push_back(element);
    decoder.add(std::move(instruction));
}

} // namespace warpdesk::emulator
