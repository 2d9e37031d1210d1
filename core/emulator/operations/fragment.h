#pragma once

#include "core/emulator/operations/opcode.h"

namespace warpdesk::emulator::operations {

/// A is m × k, B is k × n, and the accumulator m × n.
struct MatrixShape {
    int m = 0;
    int n = 0;
    int k = 0;

    bool operator==(const MatrixShape&) const = default;
};

enum class MatrixRole : quint8 { A, B, Accumulator };

/// How a warp's registers hold one matrix.
struct Fragment {
    struct Cell {
        int row = 0;
        int column = 0;
    };

    Type type = Type::None;
    int registers = 0;
    /// By lane, then by register, then by the element within the register. A cell may be held more than once.
    std::vector<Cell> cells;

    [[nodiscard]] int elementsPerRegister() const { return std::max(1, 32 / bitsOf(type)); }
};

[[nodiscard]] std::optional<MatrixShape> takeMatrixShape(Opcode& opcode);

/// These are empty where the shape has no such type.
[[nodiscard]] std::optional<Fragment> mmaFragment(MatrixShape shape, MatrixRole role, Type type);
[[nodiscard]] std::optional<Fragment> wmmaFragment(MatrixShape shape, MatrixRole role, Type type);

/// mma.m8n8k4 on f16 is four products, each by eight lanes. Their matrices stand one below the other here.
[[nodiscard]] Fragment quadPairFragment(MatrixRole role, Type type, bool isColumnMajor);

} // namespace warpdesk::emulator::operations
