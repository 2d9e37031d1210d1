#include "core/emulator/instructions/lowering.h"
#include "core/emulator/instructions/product_descriptor.h"
#include "core/emulator/instructions/tcgen05.h"
#include "core/emulator/machine/matrix_descriptor.h"

#include <cmath>

// `tcgen05.mma`. Each block of a pair has half of A's rows and of B's columns, and gets its rows of all of D.
namespace warpdesk::emulator {
namespace {

struct TensorProductOperands {
    TensorProductForm form;
    Operand d;
    Operand a; ///< A descriptor, or an address in tensor memory.
    Operand b;
    Operand descriptor;
    Operand keepsOld;
    Operand scalesOfA;
    Operand scalesOfB;
    Operands disabledLanes;
    bool isAInTensorMemory = false;
    float oldScale = 1;
};

/// One block's rows of D, in tensor memory.
struct AccumulatorLayout {
    quint32 rows = 0;
    quint32 columns = 0;
    bool isOfPair = false;

    /// With 64 rows, a lone block uses half of each warp's lanes, and one of a pair folds its columns in two.
    [[nodiscard]] TensorCell cellOf(quint32 row, quint32 column) const {
        if (rows == tensorLanes)
            return {row, column};
        if (isOfPair)
            return {row + (column / (columns / 2) * rows), column % (columns / 2)};
        return {(row / 16 * 32) + (row % 16), column};
    }
    [[nodiscard]] TensorCell size() const { return cellOf(rows - 1, columns - 1) + TensorCell{1, 1}; }
    /// How many rows lie in lanes that follow each other.
    [[nodiscard]] quint32 stripe() const { return rows == tensorLanes || isOfPair ? rows : 16; }
};

/// One lane's product.
class TensorProduct {
public:
    TensorProduct(Warp& warp, int lane, const TensorProductOperands& operands, ProductDescriptor product)
        : warp_(warp), lane_(lane), operands_(operands), product_(std::move(product)),
          layout_{static_cast<quint32>(product_.a.lines / operands.form.blocks), static_cast<quint32>(product_.b.lines),
                  operands.form.blocks == 2} {
        product_.a.lines /= operands.form.blocks;
        product_.b.lines /= operands.form.blocks;
        product_.accumulation.keepsOld = (valueOf(operands.keepsOld) & 1) != 0;
        product_.accumulation.oldScale = operands.oldScale;
    }

    void run(const std::vector<Block*>& blocks) {
        for (Block* block : blocks) {
            auto half = inShared(operands_.b, product_.b, *block);
            if (!half)
                return;
            halvesOfB_.push_back(std::move(*half));
        }
        for (std::size_t index = 0; index < blocks.size() && !warp_.block().grid().isHalted(); ++index)
            runIn(*blocks[index], index);
        warp_.noteWorkOf(Unit::TensorCore);
    }

private:
    [[nodiscard]] quint64 valueOf(Operand operand) const { return warp_.read(operand)[lane_]; }

    std::optional<Factor> inShared(Operand descriptor, const Factor& shape, Block& block) {
        const auto matrix = readDescriptor(warp_, lane_, valueOf(descriptor), MatrixDescriptor::Format::Tcgen05);
        if (!matrix)
            return std::nullopt;
        if (shape.isTransposed && (matrix->swizzle.atom == 32) != (shape.slotBits() == 32)) {
            warp_.haltForMisuse(
                Problem::BadDescriptor, lane_, "transposes a matrix whose swizzle does not allow that",
                "Transposed tf32 needs the swizzle with atoms of 32 bytes, and no other type takes it.");
            return std::nullopt;
        }
        auto factor = locateFactor(warp_, lane_, *matrix, shape, block);
        if (factor)
            tellOfFactor(warp_, *factor, {.unit = Unit::TensorCore, .lane = lane_, .proxy = Proxy::AsyncShared});
        return factor;
    }

    /// `cellOf(line, piece)` counts from `first`, and rises with both.
    template <typename CellOf>
    std::optional<Factor> inTensorMemory(Block& block, TensorCell first, Factor factor, quint32 piecesPerLine,
                                         quint32 firstByte, TensorCell size, const CellOf& cellOf) {
        if (!block.tensorMemory().checkHolds(warp_, lane_, first, size))
            return std::nullopt;
        for (int line = 0; line < factor.lines; ++line)
            for (quint32 piece = 0; piece < piecesPerLine; ++piece)
                factor.pieces.push_back(block.tensorMemory().offset() + (first + cellOf(line, piece)).offset() +
                                        firstByte);
        // Whole cells, in their order in memory.
        Factor cells{.pieceBytes = tensorCellBytes};
        for (quint32 piece = 0; piece < piecesPerLine; ++piece)
            for (int line = 0; line < factor.lines; ++line)
                cells.pieces.push_back(factor.pieces[(line * piecesPerLine) + piece] - firstByte);
        tellOfFactor(warp_, cells, {.unit = Unit::TensorCore, .lane = lane_});
        return factor;
    }

    std::optional<Factor> locateA(Block& block) {
        if (!operands_.isAInTensorMemory)
            return inShared(operands_.a, product_.a, block);
        if (product_.a.isPadded || product_.a.isTransposed) {
            warp_.haltForMisuse(Problem::Unsupported, lane_,
                                "has a transposed or padded A in tensor memory, which the emulator lacks");
            return std::nullopt;
        }
        constexpr quint32 cells = 8;
        Factor factor = product_.a;
        factor.pieceBytes = tensorCellBytes;
        const auto cellOf = [&](quint32 row, quint32 cell) { return TensorCell{layout_.cellOf(row, 0).lane, cell}; };
        return inTensorMemory(block, TensorCell::at(valueOf(operands_.a)), factor, cells, 0,
                              cellOf(layout_.rows - 1, cells - 1) + TensorCell{1, 1}, cellOf);
    }

    /// Each 32 lanes hold all of them, and a row of A takes its own from its lane.
    std::optional<Factor> locateScales(Block& block, bool isOfA) {
        const int count = operands_.form.scales;
        const quint32 lines = isOfA ? layout_.rows : layout_.columns;
        // Libraries keep the byte of the first scale in the address's two highest bits.
        const TensorCell first =
            TensorCell::at(valueOf(isOfA ? operands_.scalesOfA : operands_.scalesOfB) & 0x3fff'ffff);
        return inTensorMemory(block, first,
                              {.type = product_.scaleType,
                               .lines = static_cast<int>(lines),
                               .depth = count,
                               .pieceBytes = static_cast<quint32>(count)},
                              1, isOfA ? product_.firstScaleOfA : product_.firstScaleOfB,
                              {tensorLanes, (lines + 31) / 32},
                              [&](quint32 line, quint32) { return TensorCell{isOfA ? line : line % 32, line / 32}; });
    }

    void runIn(Block& block, std::size_t indexInPair) {
        const std::byte* const memory = block.cluster().memory().data();
        const TensorCell first = TensorCell::at(valueOf(operands_.d));
        const auto a = locateA(block);
        if (!a || !block.tensorMemory().checkHolds(warp_, lane_, first, layout_.size()))
            return;
        FactorValues rows(a->lines, a->depth);
        FactorValues columns(static_cast<int>(layout_.columns), a->depth);
        ProductFlow flow{rows.lines, columns.lines, rows.depth, {{&*a}}, {}, product_.accumulation.keepsOld, lane_};
        rows.gather(*a, memory);
        for (int firstColumn = 0; const Factor& half : halvesOfB_) {
            columns.gather(half, memory, firstColumn);
            flow.columnParts.push_back({&half, std::exchange(firstColumn, firstColumn + half.lines)});
        }
        std::array<std::optional<Factor>, 2> scales;
        for (std::size_t side = 0; operands_.form.isScaled() && side < scales.size(); ++side) {
            scales[side] = locateScales(block, side == 0);
            if (!scales[side])
                return;
            FactorValues values(scales[side]->lines, scales[side]->depth);
            values.gather(*scales[side], memory);
            (side == 0 ? rows : columns).scaleBy(values);
            (side == 0 ? flow.rowParts : flow.columnParts).push_back({&*scales[side]});
        }
        if (product_.negates)
            rows.negate();
        accumulate(block, indexInPair, multiply(columns, rows), std::move(flow));
    }

    /// `sums` has the columns, one after the other.
    void accumulate(Block& block, std::size_t indexInPair, const std::vector<float>& sums, ProductFlow flow) {
        const TensorCell first = TensorCell::at(valueOf(operands_.d));
        const quint32 start = block.tensorMemory().offset() + first.offset();
        std::array<quint32, warpsPerGroup> disabled{};
        for (std::size_t word = 0; !operands_.disabledLanes.empty() && word < disabled.size(); ++word)
            disabled[word] =
                static_cast<quint32>(valueOf(operands_.disabledLanes[(indexInPair * disabled.size()) + word]));
        const quint32 stripe = disabled == decltype(disabled){} ? layout_.stripe() : 1;
        const auto forEachStripe = [&](const auto& visit) {
            for (quint32 column = 0; column < layout_.columns; ++column) {
                for (quint32 row = 0; row < layout_.rows; row += stripe) {
                    const TensorCell cell = layout_.cellOf(row, column);
                    if (const quint32 lane = first.lane + cell.lane;
                        !hasLane(disabled[lane / warpLanes], static_cast<int>(lane % warpLanes)))
                        visit(start + cell.offset(), &sums[(column * layout_.rows) + row]);
                }
            }
        };
        if (warp_.block().isObserved()) {
            ByteRuns runs;
            forEachStripe([&](quint32 offset, const float*) { runs.add(offset, stripe * tensorCellBytes); });
            flow.runs = runs;
            flow.offsetOf = [&](int row, int column) { return start + layout_.cellOf(row, column).offset(); };
            warp_.block().tell(&Observer::onUnitAccess, warp_,
                               UnitAccess{Unit::TensorCore, lane_, UnitAccess::Kind::Write, runs});
            warp_.block().tell(&Observer::onProduct, warp_, flow);
        }
        std::byte* const memory = block.cluster().memory().data();
        forEachStripe([&](quint32 offset, const float* own) {
            product_.accumulation.apply({reinterpret_cast<quint32*>(memory + offset), stripe}, own);
        });
    }

    Warp& warp_;
    int lane_;
    const TensorProductOperands& operands_;
    ProductDescriptor product_; ///< With one block's lines.
    AccumulatorLayout layout_;
    std::vector<Factor> halvesOfB_;
};

void issueTensorProduct(Warp& warp, int lane, const TensorProductOperands& operands) {
    const auto bits = static_cast<quint32>(warp.read(operands.descriptor)[lane]);
    Result<ProductDescriptor> product = readProductDescriptor(bits, operands.form);
    if (!product)
        return warp.haltForMisuse(
            product.error().kind == ErrorKind::Rejected ? Problem::Unsupported : Problem::BadDescriptor, lane,
            fill("gives the instruction descriptor 0x%1, which %2", QString::number(bits, 16), product.error().message),
            product.error().remedy);
    TensorProduct(warp, lane, operands, std::move(*product)).run(blocksWorkingFor(warp, lane, operands.form.blocks));
}

TensorProductForm takeTensorProductForm(Decoder& decoder) {
    using enum TensorProductForm::Kind;
    Opcode& opcode = decoder.opcode;
    const OpcodeText::Names kinds{"kind::f16",      "kind::tf32", "kind::f8f6f4",  "kind::i8",
                                  "kind::mxf8f6f4", "kind::mxf4", "kind::mxf4nvf4"};
    const auto* kind = std::ranges::find(kinds, opcode.takeOneOf(kinds));
    decoder.require(kind != kinds.end(), "It needs a kind.");
    TensorProductForm form{static_cast<TensorProductForm::Kind>((kind - kinds.begin()) % kinds.size()),
                           takeBlockCount(decoder)};
    // Reuse of a collector's buffer is a permission, and changes no result.
    opcode.takeOneOf({"collector::a::fill", "collector::a::use", "collector::a::lastuse", "collector::a::discard"});
    if (!form.isScaled())
        return form;
    decoder.require(opcode.take("block_scale"), "This kind needs .block_scale.");
    const std::string_view size =
        opcode.takeOneOf({"scale_vec::1X", "scale_vec::2X", "scale_vec::4X", "block16", "block32"});
    form.scales = form.kind == Mxf8f6f4 ? 1 : size == "scale_vec::4X" || size == "block16" ? 4 : 2;
    return form;
}

} // namespace

void decodeTensorProduct(Decoder& decoder) {
    if (!decoder.opcode.takeOneOf({"sp", "ws", "ashift"}).empty())
        return decoder.refuse("Sparse, weight-stationary and shifting products are not supported.");
    TensorProductOperands operands{takeTensorProductForm(decoder), decodeTensorAddress(decoder, decoder.operand(0))};
    operands.isAInTensorMemory = decoder.operand(1).starts_with('[');
    operands.a = operands.isAInTensorMemory ? decodeTensorAddress(decoder, decoder.operand(1))
                                            : decoder.source(decoder.operand(1), OperandType::Int64);
    operands.b = decoder.source(decoder.operand(2), OperandType::Int64);
    operands.descriptor = decoder.source(decoder.operand(3), OperandType::Int32);
    int next = 4;
    if (operands.form.isScaled()) {
        operands.scalesOfA = decodeTensorAddress(decoder, decoder.operand(next++));
        operands.scalesOfB = decodeTensorAddress(decoder, decoder.operand(next++));
    } else if (decoder.operand(next).starts_with('{')) {
        operands.disabledLanes =
            decoder.sources(decoder.operand(next++), OperandType::Int32, warpsPerGroup * operands.form.blocks);
    }
    operands.keepsOld = decoder.source(decoder.operand(next++), OperandType::Predicate);
    if (operands.form.kind <= TensorProductForm::Kind::Tf32 && decoder.operandCount() > next)
        operands.oldScale = std::ldexp(1.0F, -static_cast<int>(decoder.integer(decoder.operand(next++)) % 16));
    decoder.expectOperands(next);
    const auto issue = [operands](Warp& warp, const Instruction&, LaneMask lanes) {
        for (; lanes != 0 && !warp.block().grid().isHalted(); lanes &= lanes - 1)
            issueTensorProduct(warp, firstLane(lanes), operands);
    };
    decoder.add({.action = issue,
                 .sources = {operands.d, operands.a, operands.b, operands.descriptor, operands.keepsOld,
                             operands.scalesOfA, operands.scalesOfB},
                 .unit = Unit::TensorCore});
}

} // namespace warpdesk::emulator
