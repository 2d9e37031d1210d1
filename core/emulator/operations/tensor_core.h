#pragma once

#include "core/emulator/operations/opcode.h"

/// The arithmetic of `wgmma` and `tcgen05.mma`. A float holds each product of two elements exactly, and each sum of one
/// instruction's integers.
namespace warpdesk::emulator {

/// A or B. Its lines are A's rows or B's columns, and run along K.
struct Factor {
    operations::Type type = operations::Type::None;
    int lines = 0;
    int depth = 0;
    bool isTransposed = false; ///< Its elements come line after line, unless it is.
    bool isPadded = false;     ///< Sixteen elements of 4 or 6 bits start each 16 bytes.
    quint32 pieceBytes = 0;
    std::vector<quint32> pieces; ///< Where its bytes are, in order.

    /// The room that an element takes.
    [[nodiscard]] int slotBits() const { return isPadded ? 8 : operations::bitsOf(type); }
};

/// By K, then by line.
struct FactorValues {
    FactorValues(int lines, int depth) : lines(lines), depth(depth), values(static_cast<std::size_t>(lines) * depth) {}

    /// Reads a factor into the lines from `firstLine` on.
    void gather(const Factor& factor, const std::byte* memory, int firstLine = 0);
    /// Each of a line's scales is for an equal part of it.
    void scaleBy(const FactorValues& scales);
    void negate();

    int lines;
    int depth;
    std::vector<float> values;
};

/// The sum along K for each line of `outer`, and within that for each of `inner`. Both have a multiple of 8 lines.
[[nodiscard]] std::vector<float> multiply(const FactorValues& outer, const FactorValues& inner);

/// How a sum joins an element of D.
struct Accumulation {
    operations::Type type = operations::Type::F32;
    bool keepsOld = true;
    bool saturates = false;
    float oldScale = 1;

    /// An element has a word to itself.
    void apply(std::span<quint32> elements, const float* sums) const;
};

} // namespace warpdesk::emulator
