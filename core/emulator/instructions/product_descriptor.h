#pragma once

#include "core/emulator/operations/tensor_core.h"

namespace warpdesk::emulator {

/// What the opcode of a `tcgen05.mma` says.
struct TensorProductForm {
    enum class Kind : quint8 { F16, Tf32, F8f6f4, I8, Mxf8f6f4, Mxf4, Mxf4nvf4 };

    Kind kind = Kind::F16;
    int blocks = 1;
    int scales = 0; ///< For each line.

    [[nodiscard]] bool isScaled() const { return kind >= Kind::Mxf8f6f4; }
};

/// What its instruction descriptor says.
struct ProductDescriptor {
    Factor a; ///< Their lines are M and N.
    Factor b;
    Accumulation accumulation;
    bool negates = false;
    operations::Type scaleType = operations::Type::None;
    int firstScaleOfA = 0; ///< The byte in its cell.
    int firstScaleOfB = 0;
};

/// The message of an Error completes "The descriptor …". It is Rejected for what the emulator lacks.
[[nodiscard]] Result<ProductDescriptor> readProductDescriptor(quint32 bits, const TensorProductForm& form);

} // namespace warpdesk::emulator
