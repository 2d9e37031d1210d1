#include "core/emulator/instructions/families.h"
#include "core/emulator/instructions/lowering.h"
#include "core/emulator/machine/block.h"

// `wmma.load` and `wmma.store` become an ordinary access for each register of the fragment, or for each element where
// a register's elements are not neighbours in memory.
namespace warpdesk::emulator {
namespace {

constexpr quint64 fragmentLineAlignment = 16;

/// The sources are the matrix's address, its stride, and each lane's line and offset. `modifiers` is an element's size.
void locateElements(const Operation& operation, Lanes* const* results, const Lanes* const* sources) {
    *results[0] = lanesOf([&](int lane) {
        const auto stride = static_cast<quint64>(static_cast<qint32>((*sources[1])[lane]));
        return (*sources[0])[lane] + ((*sources[2])[lane] * stride + (*sources[3])[lane]) * operation.modifiers;
    });
}

void addAlignmentCheck(Decoder& decoder, const Address& address, Operand stride, const FragmentLayout& layout) {
    const int elementBytes = layout.elementBytes;
    // Eight bytes are a whole line of some integer fragments.
    const quint64 alignment = std::min<quint64>(fragmentLineAlignment, layout.lineLength * elementBytes);
    const auto check = [address, stride, elementBytes, alignment](Warp& warp, const Instruction&, LaneMask lanes) {
        const int lane = firstLane(lanes);
        const quint64 start = (warp.read(address.base)[lane] + address.offset) & address.mask;
        const quint64 strideBytes = static_cast<quint32>(warp.read(stride)[lane]) * static_cast<quint64>(elementBytes);
        Finding* finding = (start | strideBytes) % alignment != 0
                               ? warp.report(Problem::Misaligned, Fault::MisalignedMatrix, lane)
                               : nullptr;
        if (!finding)
            return;
        const Space space = spaceAt(address.space, start);
        finding->memory = placeOf(warp, space, space == Space::Global ? start : start % windowBytes, elementBytes);
        finding->numbers = {static_cast<qint64>(strideBytes), static_cast<qint64>(alignment)};
    };
    decoder.add({.action = check});
}

class FragmentMover {
public:
    FragmentMover(Decoder& decoder, const FragmentLayout& layout, const Address& address, Operand stride)
        : decoder_(decoder), layout_(layout), address_(address), perRegister_(std::max(4 / layout.elementBytes, 1)) {
        // Copies, since a load may overwrite the registers that these are in.
        base_ = addSum(decoder, decoder.scope().temporary(), address.base, 0);
        stride_ = addSum(decoder, decoder.scope().temporary(), stride, 0);
        address_.base = decoder.scope().temporary();
        for (int part = 0; part < perRegister_; ++part)
            parts_.push_back(decoder.scope().temporary());
    }

    void move(int index, Operand data, bool isLoad) {
        const int first = index * perRegister_;
        if (areNeighbours(first))
            return moveElements(first, perRegister_, data, isLoad);
        if (!isLoad)
            addUnpacking(decoder_, parts_, data, 8 * layout_.elementBytes);
        for (int part = 0; part < perRegister_; ++part)
            moveElements(first + part, 1, parts_[part], isLoad);
        if (isLoad)
            addPacking(decoder_, data, parts_, 8 * layout_.elementBytes);
    }

private:
    [[nodiscard]] const FragmentLayout::Place& placeOf(int lane, int element) const {
        return layout_.places[layout_.places.size() / warpLanes * lane + element];
    }

    [[nodiscard]] bool areNeighbours(int first) const {
        for (int lane = 0; lane < warpLanes; ++lane)
            for (int part = 0; part < perRegister_; ++part)
                if (const auto& place = placeOf(lane, first + part);
                    place.line != placeOf(lane, first).line || place.offset != placeOf(lane, first).offset + part ||
                    place.offset % perRegister_ != part)
                    return false;
        return true;
    }

    void moveElements(int first, int count, Operand data, bool isLoad) {
        Linker& linker = decoder_.linker();
        addOperation(decoder_,
                     {.compute = locateElements,
                      .sources = std::vector(4, OperandType::Int64),
                      .modifiers = static_cast<quint64>(layout_.elementBytes)},
                     Spread::Whole, {address_.base},
                     {base_, stride_, linker.constant(lanesOf([&](int lane) { return placeOf(lane, first).line; })),
                      linker.constant(lanesOf([&](int lane) { return placeOf(lane, first).offset; }))});
        (isLoad ? addLoad : addStore)(decoder_, {address_, untypedData(count * layout_.elementBytes), {data}});
    }

    Decoder& decoder_;
    const FragmentLayout& layout_;
    Address address_;
    Operand base_;
    Operand stride_;
    int perRegister_;
    Operands parts_;
};

} // namespace

void decodeWmma(Decoder& decoder) {
    Opcode& opcode = decoder.opcode;
    const std::string_view direction = opcode.takeOneOf({"load", "store"});
    if (direction.empty())
        return decodeComputation(decoder);
    const bool isLoad = direction == "load";
    const auto layout = decodeFragmentLayout(opcode.text());
    if (!layout)
        return decoder.refuse(layout.error());
    decoder.expectOperands(2, 3);
    const Address address = decoder.address(decoder.operand(isLoad ? 1 : 0), opcode.takeSpace());
    opcode.takeAll();
    const Operand stride = decoder.operandCount() == 3 ? decoder.source(decoder.operand(2), OperandType::Int32)
                                                       : decoder.constant(layout->lineLength);
    const OperandType type = untypedData(std::max(layout->elementBytes, 4)).type;
    const Operands fragment = isLoad ? decoder.results(decoder.operand(0), type, layout->registers)
                                     : decoder.sources(decoder.operand(1), type, layout->registers);
    addWholeWarpMeeting(decoder, true);
    addAlignmentCheck(decoder, address, stride, *layout);
    FragmentMover mover(decoder, *layout, address, stride);
    for (int index = 0; index < layout->registers; ++index)
        mover.move(index, fragment[index], isLoad);
    addWholeWarpMeeting(decoder, true);
}

} // namespace warpdesk::emulator
