#pragma once

#include "core/base/result.h"

#include <optional>

namespace warpdesk {

/// What a link carries: the streams of several workers, in pieces that are small enough to take turns.
struct Packet {
    enum class Kind {
        Greet,   ///< To the relay: `number` is the milliseconds between two beats.
        Welcome, ///< From the relay: `bytes` is its version.
        Beat,    ///< Either end is still there.
        Data,    ///< For or from the channel's worker, which the first one starts.
        Close,   ///< To the relay: kill the channel's worker.
        Exit,    ///< From the relay: the worker ended with the code `number` or by `signal`, and said `bytes`.
    };
    static constexpr qsizetype maxBytes = qsizetype{256} << 10;

    Kind kind = Kind::Beat;
    qint64 channel = 0;
    QByteArray bytes;
    int number = 0;
    int signal = 0;
    WD_FIELDS(kind, channel, bytes, number, signal)
};

/// A frame and a line end: srun holds back output until it has a whole line.
[[nodiscard]] QByteArray encodePacket(const Packet& packet);

/// Removes the first packet from `stream`. Gives nothing while the packet is incomplete.
[[nodiscard]] Result<std::optional<Packet>> takePacket(QByteArray& stream);

} // namespace warpdesk
