#include "core/emulator/instructions/lowering.h"
#include "core/emulator/instructions/tcgen05.h"
#include "core/emulator/machine/bulk_transfer.h"
#include "core/emulator/machine/matrix_descriptor.h"

#include <algorithm>

// What fills and reads tensor memory: `tcgen05.ld`, `tcgen05.st` and `tcgen05.cp`.
namespace warpdesk::emulator {
namespace {

/// Where a lane's register is, from the instruction's address. In "16x32bx2", the upper lanes are further on.
TensorCell cellOfRegister(std::string_view shape, quint32 lane, quint32 index) {
    if (shape == "32x32b")
        return {lane, index};
    if (shape == "16x32bx2")
        return {lane % 16, index};
    if (shape == "16x64b")
        return {(lane / 4) + (lane % 2 * 8), (2 * index) + (lane / 2 % 2)};
    if (shape == "16x128b")
        return {(lane / 4) + (index % 2 * 8), (index / 2 * 4) + (lane % 4)};
    return {(lane / 4) + (index / 2 % 2 * 8), (index / 4 * 8) + (lane % 4 * 2) + (index % 2)};
}

/// `sources` has the address.
struct RegisterTransfer {
    bool isStore = false;
    bool packs = false;
    TensorCell size;
    std::vector<quint32> offsets;
    ByteRuns runs;

    [[nodiscard]] bool checkAddress(Warp& warp, const Lanes& addresses) const {
        const TensorCell first = TensorCell::at(addresses[0]);
        const quint32 ownLanes = warp.index() % warpsPerGroup * warpLanes;
        if (const LaneMask others =
                lanesWhere([&](int lane) { return TensorCell::at(addresses[lane]).address() != first.address(); }))
            warp.haltForMisuse(Problem::TensorMemory, firstLane(others),
                               "gives another address in tensor memory than the first thread of its warp",
                               "It is the address of the whole warp's part, and the same in all its threads.");
        else if (first.lane < ownLanes || first.lane + size.lane > ownLanes + warpLanes)
            warp.haltForMisuse(Problem::TensorMemory, 0,
                               fill("uses lanes %1 to %2 of tensor memory, but its warp reaches only %3 to %4",
                                    first.lane, first.lane + size.lane - 1, ownLanes, ownLanes + warpLanes - 1),
                               "Add 32 times the warp's number in its warpgroup to the address's upper half.");
        else
            return warp.block().tensorMemory().checkHolds(warp, 0, first, size);
        return false;
    }

    void tell(Warp& warp, quint32 start, Unit unit) const {
        ByteRuns placed = runs;
        for (ByteRun& run : placed)
            run.at += start;
        warp.block().tell(&Observer::onUnitAccess, warp,
                          UnitAccess{unit, 0, isStore ? UnitAccess::Kind::Write : UnitAccess::Kind::Read, placed});
        warp.block().tell(&Observer::onTensorTransfer, warp, TensorTransfer{isStore, packs, start, offsets, placed});
    }

    void operator()(Warp& warp, const Instruction& instruction, LaneMask /*lanes*/) const {
        const Lanes& addresses = warp.read(instruction.sources[0]);
        if (!checkAddress(warp, addresses))
            return;
        const quint32 start = warp.block().tensorMemory().offset() + TensorCell::at(addresses[0]).offset();
        if (warp.block().isObserved())
            tell(warp, start, instruction.unit);
        std::byte* const memory = &warp.block().cluster().memory()[start];
        auto offset = offsets.begin();
        for (const Operand& value : instruction.values) {
            for (const quint64 word : warp.read(value)) {
                std::byte* const cell = memory + *offset++;
                writeBits(cell, tensorCellBytes, packs ? word & 0xffff : word);
                if (packs)
                    writeBits(cell + tensorColumnBytes, tensorCellBytes, word >> 16 & 0xffff);
            }
        }
        for (const Operand& result : instruction.results) {
            for (quint64& word : warp.write(result)) {
                const std::byte* const cell = memory + *offset++;
                word = packs ? readBits(cell, 2) | readBits(cell + tensorColumnBytes, 2) << 16
                             : readBits(cell, tensorCellBytes);
            }
        }
        warp.noteWorkOf(instruction.unit);
    }
};

void layOutTransfer(RegisterTransfer& transfer, std::string_view shape, int registers, quint32 splitColumns) {
    const quint32 width = transfer.packs ? 2 : 1;
    std::vector<quint32> touched;
    for (int index = 0; index < registers; ++index) {
        for (quint32 lane = 0; lane < warpLanes; ++lane) {
            TensorCell cell = cellOfRegister(shape, lane, index);
            cell.column = (cell.column * width) + (lane / 16 * splitColumns);
            transfer.offsets.push_back(cell.offset());
            transfer.size = {std::max(transfer.size.lane, cell.lane + 1),
                             std::max(transfer.size.column, cell.column + width)};
            for (quint32 half = 0; half < width; ++half)
                touched.push_back((cell + TensorCell{0, half}).offset());
        }
    }
    std::ranges::sort(touched);
    for (const quint32 offset : touched)
        transfer.runs.add(offset, tensorCellBytes);
}

/// `sources` has the address and the descriptor.
struct SharedToTensorCopy {
    int blocks = 1;
    int rows = 0;
    int rowBytes = 0;
    /// For each 32 lanes, which 32 of the rows they get.
    std::array<quint32, warpsPerGroup> parts{};

    void issue(Warp& warp, int lane) const {
        const Operands& sources = warp.instruction().sources;
        const TensorCell first = TensorCell::at(warp.read(sources[0])[lane]);
        const auto descriptor =
            readDescriptor(warp, lane, warp.read(sources[1])[lane], MatrixDescriptor::Format::Tcgen05);
        const auto columns = static_cast<quint32>(rowBytes) / tensorCellBytes;
        for (Block* block : descriptor ? blocksWorkingFor(warp, lane, blocks) : std::vector<Block*>()) {
            const auto matrix = locateFactor(warp, lane, *descriptor, {operations::Type::U8, rows, rowBytes}, *block);
            if (!matrix || !block->tensorMemory().checkHolds(warp, lane, first, {tensorLanes, columns}))
                return;
            BulkCopy copy;
            for (quint32 column = 0; column < columns; ++column) {
                for (quint32 target = 0; target < tensorLanes; ++target) {
                    const quint32 row = (parts[target / warpLanes] * warpLanes) + (target % warpLanes);
                    const quint32 byte = (row * rowBytes) + (column * tensorCellBytes);
                    copy.moves.push_back(
                        {matrix->pieces[byte / matrix->pieceBytes] + (byte % matrix->pieceBytes),
                         block->tensorMemory().offset() + (first + TensorCell{target, column}).offset(),
                         tensorCellBytes});
                }
            }
            doCopy(warp, lane, copy, Unit::TensorCore, Unit::TensorCore);
        }
    }

    void operator()(Warp& warp, const Instruction& /*instruction*/, LaneMask lanes) const {
        forEachLane(lanes, [&](int lane) { issue(warp, lane); });
    }
};

} // namespace

void decodeTensorTransfer(Decoder& decoder, bool isStore) {
    Opcode& opcode = decoder.opcode;
    if (opcode.take("red"))
        return decoder.refuse("Loads with a reduction are not supported.");
    const std::string_view shape = opcode.takeOneOf({"32x32b", "16x32bx2", "16x64b", "16x128b", "16x256b"});
    const std::string_view repeats = opcode.takeOneOf({"x1", "x2", "x4", "x8", "x16", "x32", "x64", "x128"});
    if (shape.empty() || repeats.empty() || !opcode.take("b32"))
        return decoder.refuse("It needs a shape, a count and .b32.");
    const bool isSplit = shape == "16x32bx2";
    decoder.expectOperands(isSplit ? 3 : 2);
    const int registers = QByteArrayView(repeats.substr(1)).toInt() * (shape == "16x256b"   ? 4
                                                                       : shape == "16x128b" ? 2
                                                                                            : 1);
    const quint64 split = isSplit ? decoder.integer(decoder.operand(isStore ? 1 : 2)) : 0;
    decoder.require(split < tensorColumns, "Its second half lies outside tensor memory.");
    RegisterTransfer transfer{isStore, opcode.take(isStore ? "unpack::16b" : "pack::16b")};
    layOutTransfer(transfer, shape, registers, split % tensorColumns);
    Instruction instruction{.action = std::move(transfer),
                            .sources = {decodeTensorAddress(decoder, decoder.operand(isStore ? 0 : 1))},
                            .unit = isStore ? Unit::TensorStore : Unit::TensorLoad};
    if (isStore)
        instruction.values = decoder.sources(decoder.operand(isSplit ? 2 : 1), OperandType::Int32, registers);
    else
        instruction.results = decoder.results(decoder.operand(0), OperandType::Int32, registers);
    decoder.program().hasRegistersInFlight = true;
    decoder.add(std::move(instruction));
}

void decodeTensorCopy(Decoder& decoder) {
    Opcode& opcode = decoder.opcode;
    decoder.expectOperands(2);
    SharedToTensorCopy copy{takeBlockCount(decoder), tensorLanes, 16, {0, 1, 2, 3}};
    if (opcode.take("128x256b")) {
        copy.rowBytes = 32;
    } else if (opcode.take("32x128b") && opcode.take("warpx4")) {
        copy = {copy.blocks, 32, 16, {0, 0, 0, 0}};
    } else if (opcode.take("64x128b")) {
        const std::string_view pairs = opcode.takeOneOf({"warpx2::02_13", "warpx2::01_23"});
        decoder.require(!pairs.empty(), "It needs its pairs of warps.");
        copy.rows = 64;
        copy.parts = pairs.ends_with("02_13") ? std::array{0U, 1U, 0U, 1U} : std::array{0U, 0U, 1U, 1U};
    } else {
        decoder.require(opcode.take("128x128b"), "Its shape is not supported.");
    }
    decoder.add({.action = copy,
                 .sources = {decodeTensorAddress(decoder, decoder.operand(0)),
                             decoder.source(decoder.operand(1), OperandType::Int64)},
                 .unit = Unit::TensorCore});
}

} // namespace warpdesk::emulator
