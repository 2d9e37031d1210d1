#include "core/emulator/instructions/families.h"
#include "core/emulator/instructions/lowering.h"

// The instructions that move 8×8 matrices of 16-bit elements. In a fragment, lane 4r + c has elements 2c and 2c + 1 of
// row r. In memory, lane 8m + r has the address of row r of matrix m, and moves it through four registers.
namespace warpdesk::emulator {
namespace {

constexpr int registersPerRow = 4;

/// Where an element is: in which register, lane and half.
struct MatrixCell {
    int index = 0;
    int lane = 0;
    int half = 0;
};

MatrixCell cellInFragment(int matrix, int row, int column) {
    return {matrix, 4 * row + column / 2, column % 2};
}

MatrixCell cellInRows(int matrix, int row, int column) {
    return {column / 2, 8 * matrix + row, column % 2};
}

/// `modifiers` is twice the number of matrices, plus 1 to transpose them.
template <auto cellFrom, auto cellTo>
void rearrangeMatrices(const Operation& operation, Lanes* const* results, const Lanes* const* sources) {
    const bool transposes = operation.modifiers % 2 != 0;
    std::array<Lanes, registersPerRow> arranged{};
    for (int matrix = 0; matrix < static_cast<int>(operation.modifiers / 2); ++matrix) {
        for (int row = 0; row < 8; ++row) {
            for (int column = 0; column < 8; ++column) {
                const MatrixCell from = cellFrom(matrix, row, column);
                const MatrixCell to = transposes ? cellTo(matrix, column, row) : cellTo(matrix, row, column);
                arranged[to.index][to.lane] |= ((*sources[from.index])[from.lane] >> (16 * from.half) & 0xffff)
                                               << (16 * to.half);
            }
        }
    }
    for (std::size_t index = 0; index < operation.results.size(); ++index)
        *results[index] = arranged[index];
}

/// `modifiers` is the width of an element, of which each row of 16 bytes starts with 16. Each gets a byte.
void expandRows(const Operation& operation, Lanes* const* results, const Lanes* const* sources) {
    const auto bits = static_cast<int>(operation.modifiers);
    std::array<Lanes, registersPerRow> expanded{};
    for (int lane = 0; lane < warpLanes; ++lane) {
        const auto wordAt = [&](int index) { return (*sources[index])[lane] & 0xffff'ffff; };
        for (int element = 0; element < 16; ++element) {
            const int first = element * bits;
            const quint64 pair = wordAt(first / 32) | wordAt((first / 32) + 1) << 32;
            expanded[element / 4][lane] |= (pair >> (first % 32) & lowBits(bits)) << (element % 4 * 8);
        }
    }
    for (int index = 0; index < registersPerRow; ++index)
        *results[index] = expanded[index];
}

/// Between rows of 16 bytes and transposed fragments, with `modifiers` as in `rearrangeMatrices`. A loaded matrix has
/// 16 rows and two registers; a stored one has 8 rows and one.
template <bool isLoad>
void transposeBytes(const Operation& operation, Lanes* const* results, const Lanes* const* sources) {
    std::array<Lanes, registersPerRow> arranged{};
    for (int index = 0; index < static_cast<int>(operation.modifiers / 2) * (isLoad ? 2 : 1); ++index) {
        for (int lane = 0; lane < warpLanes; ++lane) {
            for (int byte = 0; byte < 4; ++byte) {
                const int row =
                    isLoad ? (index / 2 * 16) + (lane % 4 * 4) + byte : (index * 8) + (lane % 4 * 2) + (byte % 2);
                const int column = (lane / 4) + (8 * (isLoad ? index % 2 : byte / 2));
                if (isLoad)
                    arranged[index][lane] |= ((*sources[column / 4])[row] >> (column % 4 * 8) & 0xff) << (8 * byte);
                else
                    arranged[column / 4][row] |= ((*sources[index])[lane] >> (8 * byte) & 0xff) << (column % 4 * 8);
            }
        }
    }
    for (std::size_t index = 0; index < operation.results.size(); ++index)
        *results[index] = arranged[index];
}

void addRearrangement(Decoder& decoder, Operation::Compute compute, int matrices, bool transposes, Operands to,
                      Operands from) {
    Operation operation{.compute = compute,
                        .results = std::vector(to.size(), OperandType::Int32),
                        .flow = Operation::Flow::WholeWarp,
                        .modifiers = static_cast<quint64>(2 * matrices + (transposes ? 1 : 0))};
    addOperation(decoder, std::move(operation), Spread::Bits, std::move(to), std::move(from));
}

void takeWarpModifiers(Decoder& decoder) {
    decoder.expectOperands(2);
    decoder.opcode.take("sync");
    decoder.opcode.take("aligned");
}

/// How a load or a store arranges its matrices.
struct RowForm {
    Operation::Compute rearrange = nullptr;
    int rows = 8;       ///< Of a matrix, which has a register for each 8.
    int narrowBits = 0; ///< Of elements that memory holds in less than their byte.
};

RowForm takeRowForm(Decoder& decoder, bool isLoad, bool transposes) {
    Opcode& opcode = decoder.opcode;
    const Operation::Compute plain =
        isLoad ? rearrangeMatrices<cellInRows, cellInFragment> : rearrangeMatrices<cellInFragment, cellInRows>;
    if (opcode.take("m8n8") && opcode.take("b16"))
        return {plain};
    const std::string_view format = isLoad && opcode.take("b8x16") ? opcode.takeOneOf({"b4x16_p64", "b6x16_p32"}) : "";
    const int narrowBits = format.empty() ? 0 : format[1] - '0';
    if (narrowBits > 0 && !transposes && opcode.take("m8n16"))
        return {plain, 8, narrowBits};
    decoder.require(transposes && opcode.take(isLoad ? "m16n16" : "m16n8") && (narrowBits > 0 || opcode.take("b8")),
                    "It has no such shape and type.");
    return isLoad ? RowForm{transposeBytes<true>, 16, narrowBits} : RowForm{transposeBytes<false>};
}

} // namespace

void decodeMatrixRows(Decoder& decoder) {
    takeWarpModifiers(decoder);
    const bool isLoad = decoder.opcode.name() == "ldmatrix";
    const bool transposes = decoder.opcode.take("trans");
    const RowForm form = takeRowForm(decoder, isLoad, transposes);
    const std::string_view count = decoder.opcode.takeOneOf({"x1", "x2", "x4"});
    const int matrices = count.empty() ? 0 : count.back() - '0';
    const int registers = matrices * form.rows / 8;
    if (registers == 0 || registers > registersPerRow)
        return decoder.refuse("It moves 1, 2 or 4 registers.");
    Transfer rows{.address = decoder.address(decoder.operand(isLoad ? 1 : 0), decoder.opcode.takeSpace()),
                  .lanes = static_cast<LaneMask>(lowBits(form.rows * matrices))};
    for (int index = 0; index < registersPerRow; ++index)
        rows.registers.push_back(decoder.scope().temporary());
    addWholeWarpMeeting(decoder, true);
    if (isLoad) {
        addLoad(decoder, rows);
        if (form.narrowBits > 0)
            addOperation(decoder, {.compute = expandRows, .modifiers = static_cast<quint64>(form.narrowBits)},
                         Spread::Bits, rows.registers, rows.registers);
        addRearrangement(decoder, form.rearrange, matrices, transposes,
                         decoder.results(decoder.operand(0), OperandType::Int32, registers), rows.registers);
    } else {
        addRearrangement(decoder, form.rearrange, matrices, transposes, rows.registers,
                         decoder.sources(decoder.operand(1), OperandType::Int32, registers));
        addStore(decoder, rows);
    }
    addWholeWarpMeeting(decoder, true);
}

void decodeMatrixTranspose(Decoder& decoder) {
    takeWarpModifiers(decoder);
    decoder.require(decoder.opcode.take("m8n8") && decoder.opcode.take("b16") && decoder.opcode.take("trans"),
                    "It needs .m8n8, .b16 and .trans.");
    addWholeWarpMeeting(decoder, false);
    addRearrangement(decoder, rearrangeMatrices<cellInFragment, cellInFragment>, 1, true,
                     decoder.results(decoder.operand(0), OperandType::Int32, 1),
                     decoder.sources(decoder.operand(1), OperandType::Int32, 1));
}

} // namespace warpdesk::emulator
