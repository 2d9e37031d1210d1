#pragma once

#include "core/emulator/operations/lanewise.h"

namespace warpdesk::emulator::operations {

/// A comparison, as the outcomes for which it holds.
struct Relation {
    static constexpr quint8 less = 1, equal = 2, greater = 4, unordered = 8;
    quint8 outcomes = 0;

    template <typename Number>
    [[nodiscard]] quint32 holds(Number a, Number b) const {
        quint32 outcome = (a < b ? less : 0U) | (a == b ? equal : 0U) | (a > b ? greater : 0U);
        if constexpr (std::is_floating_point_v<Number>)
            outcome = outcome == 0 ? unordered : outcome;
        return (outcome & outcomes) != 0 ? 1 : 0;
    }
};

/// Takes a comparison operator that the type has.
[[nodiscard]] std::optional<Relation> takeRelation(Opcode& opcode, Type type);

} // namespace warpdesk::emulator::operations
