#pragma once

#include "core/emulator/operations/lanewise.h"

namespace warpdesk::emulator::operations {

template <typename Integer>
using DoubleWidth = std::conditional_t<std::is_signed_v<Integer>, typename QIntegerForSize<2 * sizeof(Integer)>::Signed,
                                       typename QIntegerForSize<2 * sizeof(Integer)>::Unsigned>;

template <typename Integer>
[[nodiscard]] DoubleWidth<Integer> wideProduct(Integer a, Integer b) {
    return static_cast<DoubleWidth<Integer>>(static_cast<DoubleWidth<Integer>>(a) * b);
}

template <typename Integer>
[[nodiscard]] Integer highProduct(Integer a, Integer b) {
    return static_cast<Integer>(wideProduct(a, b) >> widthOf<Integer>);
}

template <typename Integer>
[[nodiscard]] Integer smaller(Integer a, Integer b) {
    return a < b ? a : b;
}

template <typename Integer>
[[nodiscard]] Integer larger(Integer a, Integer b) {
    return a > b ? a : b;
}

// Higher bits never reach lower ones in these, so one function serves every width.
[[nodiscard]] inline quint64 wrappedSum(quint64 a, quint64 b) {
    return a + b;
}
[[nodiscard]] inline quint64 bitAnd(quint64 a, quint64 b) {
    return a & b;
}
[[nodiscard]] inline quint64 bitOr(quint64 a, quint64 b) {
    return a | b;
}
[[nodiscard]] inline quint64 bitXor(quint64 a, quint64 b) {
    return a ^ b;
}

} // namespace warpdesk::emulator::operations
