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

void addRearrangement(Decoder& decoder, Operation::Compute compute, int matrices, bool transposes, Operands to,
                      Operands from) {
    Operation operation{.compute = compute,
                        .results = std::vector(to.size(), OperandType::Int32),
                        .flow = Operation::Flow::WholeWarp,
                        .modifiers = static_cast<quint64>(2 * matrices + (transposes ? 1 : 0))};
    addOperation(decoder, std::move(operation), Spread::Bits, std::move(to), std::move(from));
}

void takeMatrixShape(Decoder& decoder) {
    decoder.expectOperands(2);
    decoder.opcode.take("sync");
    decoder.opcode.take("aligned");
    decoder.require(decoder.opcode.take("m8n8") && decoder.opcode.take("b16"), "Only .m8n8 with .b16 is supported.");
}

} // namespace

void decodeMatrixRows(Decoder& decoder) {
    takeMatrixShape(decoder);
    const bool isLoad = decoder.opcode.name() == "ldmatrix";
    const bool transposes = decoder.opcode.take("trans");
    const std::string_view count = decoder.opcode.takeOneOf({"x1", "x2", "x4"});
    decoder.require(!count.empty(), "It needs .x1, .x2 or .x4.");
    const int matrices = count.empty() ? 1 : count.back() - '0';
    Transfer rows{.address = decoder.address(decoder.operand(isLoad ? 1 : 0), decoder.opcode.takeSpace()),
                  .lanes = static_cast<LaneMask>(lowBits(8 * matrices))};
    for (int index = 0; index < registersPerRow; ++index)
        rows.registers.push_back(decoder.scope().temporary());
    addWholeWarpMeeting(decoder, true);
    if (isLoad) {
        addLoad(decoder, rows);
        addRearrangement(decoder, rearrangeMatrices<cellInRows, cellInFragment>, matrices, transposes,
                         decoder.results(decoder.operand(0), OperandType::Int32, matrices), rows.registers);
    } else {
        addRearrangement(decoder, rearrangeMatrices<cellInFragment, cellInRows>, matrices, transposes, rows.registers,
                         decoder.sources(decoder.operand(1), OperandType::Int32, matrices));
        addStore(decoder, rows);
    }
    addWholeWarpMeeting(decoder, true);
}

void decodeMatrixTranspose(Decoder& decoder) {
    takeMatrixShape(decoder);
    decoder.require(decoder.opcode.take("trans"), "It needs .trans.");
    addWholeWarpMeeting(decoder, false);
    addRearrangement(decoder, rearrangeMatrices<cellInFragment, cellInFragment>, 1, true,
                     decoder.results(decoder.operand(0), OperandType::Int32, 1),
                     decoder.sources(decoder.operand(1), OperandType::Int32, 1));
}

} // namespace warpdesk::emulator
