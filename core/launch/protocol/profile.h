#pragma once

#include "core/base/fields.h"

#include <QList>
#include <QString>

#include <optional>

namespace warpdesk {

/// What was counted for some instructions. A request is one warp's execution of one memory instruction.
struct Counters {
    qint64 instructions = 0; ///< Per warp.
    qint64 activeLanes = 0;  ///< Summed over those.
    qint64 globalRequests = 0;
    qint64 sectors = 0;
    qint64 idealSectors = 0;
    qint64 sharedRequests = 0;
    qint64 bankConflicts = 0;
    qint64 bulkBytes = 0;    ///< That bulk and tensor copies delivered.
    qint64 multiplyAdds = 0; ///< Of the tensor cores.
    WD_FIELDS(instructions, activeLanes, globalRequests, sectors, idealSectors, sharedRequests, bankConflicts,
              bulkBytes, multiplyAdds)

    Counters& operator+=(const Counters& more) {
        std::apply([&](auto&... sum) { std::apply([&](auto... part) { ((sum += part), ...); }, more.fields()); },
                   fields());
        return *this;
    }
};

/// One request, as the emulator saw it.
struct AccessSample {
    static constexpr qint64 absent = -1;

    bool isShared = false; ///< Otherwise global.
    bool isWrite = false;
    int bytes = 0;           ///< For each lane.
    QList<qint64> addresses; ///< By lane, within the space; `absent` for one that took no part.
    qint64 waste = 0;        ///< Its bank conflicts, or its sectors beyond the ideal.
    qint64 block = 0;
    int warp = 0;
    QString variable; ///< The array or buffer of the first lane's address, as are the next two.
    qint64 variableStart = 0;
    qint64 variableBytes = 0;
    WD_FIELDS(isShared, isWrite, bytes, addresses, waste, block, warp, variable, variableStart, variableBytes)

    /// Of two that waste as much, that of the earlier block is kept, whichever host thread ran it.
    [[nodiscard]] bool isWorseThan(const AccessSample& other) const {
        return waste != other.waste ? waste > other.waste : block < other.block;
    }
};

struct PtxLineCounters {
    int ptxLine = 0;
    Counters counters;
    std::optional<AccessSample> worstAccess;
    WD_FIELDS(ptxLine, counters, worstAccess)

    void add(const PtxLineCounters& more) {
        counters += more.counters;
        if (more.worstAccess && (!worstAccess || more.worstAccess->isWorseThan(*worstAccess)))
            worstAccess = more.worstAccess;
    }
};

} // namespace warpdesk
