#include "core/emulator/operations/fragment.h"

#include <algorithm>

namespace warpdesk::emulator {
namespace operations {
namespace {

using FragmentCell = Fragment::Cell;

template <typename CellOf>
Fragment makeFragment(Type type, int elementsPerLane, CellOf cellOf) {
    Fragment fragment{.type = type};
    fragment.registers = elementsPerLane / fragment.elementsPerRegister();
    for (int lane = 0; lane < warpLanes; ++lane)
        for (int element = 0; element < elementsPerLane; ++element)
            fragment.cells.push_back(cellOf(lane, element));
    return fragment;
}

/// All fragments are made of tiles of eight lines, where four neighbouring lanes share a line. A's and the
/// accumulator's lines are rows, and come in pairs of tiles; B's are columns.
Fragment tiledFragment(MatrixShape shape, MatrixRole role, Type type) {
    const int run = role == MatrixRole::Accumulator ? 2 : Fragment{.type = type}.elementsPerRegister();
    const int lines = role == MatrixRole::B ? shape.n : shape.m;
    const int length = role == MatrixRole::Accumulator ? shape.n : shape.k;
    const int paired = role == MatrixRole::B || lines == 8 ? 1 : 2;
    const int tilesAlong = length / (4 * run);
    return makeFragment(type, lines * length / warpLanes, [&](int lane, int element) {
        const int tile = element / run;
        const int line = lane / 4 + 8 * (tile % paired + paired * (tile / paired / tilesAlong));
        const int offset = (tile / paired % tilesAlong * 4 + lane % 4) * run + element % run;
        return role == MatrixRole::B ? FragmentCell{offset, line} : FragmentCell{line, offset};
    });
}

/// The tensor cores compute a wide product as its transpose, which is tall.
Fragment transposedFragment(MatrixShape shape, MatrixRole role, Type type) {
    if (role != MatrixRole::Accumulator)
        role = role == MatrixRole::A ? MatrixRole::B : MatrixRole::A;
    Fragment fragment = tiledFragment({shape.n, shape.m, shape.k}, role, type);
    for (FragmentCell& cell : fragment.cells)
        std::swap(cell.row, cell.column);
    return fragment;
}

bool isAccumulatorType(Type type) {
    return isOneOf(type, Type::F16, Type::F32, Type::S32, Type::F64);
}

} // namespace

std::optional<MatrixShape> takeMatrixShape(Opcode& opcode) {
    // clang-format off
    constexpr std::array<MatrixShape, 12> shapes{{
        {8, 8, 4}, {8, 8, 16}, {8, 8, 32}, {16, 8, 4}, {16, 8, 8}, {16, 8, 16}, {16, 8, 32}, {16, 8, 64},
        {16, 16, 8}, {16, 16, 16}, {32, 8, 16}, {8, 32, 16}}};
    // clang-format on
    for (const MatrixShape shape : shapes)
        if (opcode.take(fill("m%1n%2k%3", shape.m, shape.n, shape.k).toStdString()))
            return shape;
    return {};
}

std::optional<Fragment> mmaFragment(MatrixShape shape, MatrixRole role, Type type) {
    if (shape.n != 8 || shape.m > 16)
        return {};
    const int lineBits = shape.k * bitsOf(type);
    bool exists = false;
    if (role == MatrixRole::Accumulator)
        exists = isAccumulatorType(type);
    else if (type == Type::F64)
        exists = shape.k == 4 || (shape.m == 16 && shape.k <= 16);
    else if (isOneOf(type, Type::U4, Type::S4, Type::U8, Type::S8))
        exists = lineBits == 128 || (shape.m == 16 && lineBits == 256);
    else if (isOneOf(type, Type::F16, Type::Bf16, Type::Tf32, Type::E4m3, Type::E5m2, Type::E2m1))
        exists = shape.m == 16 && (lineBits == 128 || lineBits == 256);
    return exists ? std::optional(tiledFragment(shape, role, type)) : std::nullopt;
}

std::optional<Fragment> wmmaFragment(MatrixShape shape, MatrixRole role, Type type) {
    const bool accumulates = role == MatrixRole::Accumulator;
    bool exists = false;
    if (shape == MatrixShape{8, 8, 4})
        exists = type == Type::F64;
    else if (shape == MatrixShape{16, 16, 8})
        exists = type == (accumulates ? Type::F32 : Type::Tf32);
    else if (shape.m * shape.n == 256)
        exists = accumulates ? isOneOf(type, Type::F16, Type::F32, Type::S32)
                             : isOneOf(type, Type::F16, Type::Bf16, Type::U8, Type::S8);
    if (!exists)
        return {};
    const Fragment fragment = shape.n == 32 ? transposedFragment(shape, role, type) : tiledFragment(shape, role, type);
    if (accumulates || type != Type::F16)
        return fragment;
    // A factor of f16 always takes eight registers, and repeats itself to fill them.
    const int distinct = 2 * fragment.registers;
    return makeFragment(type, 16, [&](int lane, int element) {
        const int index = lane * distinct + element % distinct;
        return fragment.cells[static_cast<std::size_t>(index)];
    });
}

Fragment quadPairFragment(MatrixRole role, Type type, bool isColumnMajor) {
    return makeFragment(type, role == MatrixRole::Accumulator ? 8 : 4, [&](int lane, int element) -> FragmentCell {
        const int product = lane / 4 % 4;
        const int half = lane / 16 * 4;
        const int inQuad = lane % 4;
        if (role == MatrixRole::B)
            return {4 * product + (isColumnMajor ? element : inQuad), half + (isColumnMajor ? inQuad : element)};
        if (type == Type::F32)
            return {8 * product + half + (lane & 1) + (element & 2), (element & 5) + (lane & 2)};
        return {8 * product + half + (isColumnMajor ? element : inQuad), isColumnMajor ? inQuad : element};
    });
}

namespace {

Result<FragmentLayout> takeFragmentLayout(Opcode& opcode) {
    std::optional<int> matrix;
    if (opcode.take("load"))
        matrix = opcode.takeOneOf({"a", "b", "c"});
    else if (opcode.take("store") && opcode.take("d"))
        matrix = static_cast<int>(MatrixRole::Accumulator);
    const std::optional<int> order = opcode.takeOneOf({"row", "col"});
    const std::optional<MatrixShape> shape = takeMatrixShape(opcode);
    if (!matrix || !order || !shape || !opcode.take("sync") || opcode.typeCount() != 1)
        return opcode.refuseForm();
    const auto role = static_cast<MatrixRole>(*matrix);
    const std::optional<Fragment> fragment = wmmaFragment(*shape, role, opcode.type());
    if (!fragment)
        return opcode.refuseForm();
    opcode.take("aligned");
    opcode.takeOneOf({"global", "shared", "shared::cta"});
    WD_TRY(opcode.finish());

    const bool isByRows = order == 0;
    const int rows = role == MatrixRole::B ? shape->k : shape->m;
    const int columns = role == MatrixRole::A ? shape->k : shape->n;
    FragmentLayout layout{.elementBytes = bitsOf(fragment->type) / 8,
                          .registers = fragment->registers,
                          .lineLength = isByRows ? columns : rows};
    for (const auto [row, column] : fragment->cells)
        layout.places.push_back({isByRows ? row : column, isByRows ? column : row});
    return layout;
}

} // namespace
} // namespace operations

Result<FragmentLayout> decodeFragmentLayout(std::string_view text) {
    operations::Opcode opcode(text);
    return operations::takeFragmentLayout(opcode);
}

} // namespace warpdesk::emulator
