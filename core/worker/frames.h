#pragma once

#include "core/base/result.h"

#include <QCborValue>

#include <optional>

namespace warpdesk {

/// Raised whenever a message between the worker and its parent changes shape.
constexpr quint16 protocolVersion = 5;

constexpr qsizetype maxFrameBytes = qsizetype{1} << 30;

/// A frame is "WD", the protocol version (2 bytes), the length (4 bytes, both big-endian), then one CBOR value.
[[nodiscard]] QByteArray encodeFrame(const QCborValue& message);

[[nodiscard]] QByteArray requestFrame(const QString& call, const QCborValue& request);
/// Has a worker exit, for a parent that keeps the stream open.
constexpr auto endCall = "end";

/// What the first frame's header says, once that has arrived. The size, else 0, includes the header.
[[nodiscard]] std::optional<quint16> protocolOf(const QByteArray& stream);
[[nodiscard]] qsizetype firstFrameBytes(const QByteArray& stream);

/// Removes the first frame from `stream`. Gives nothing while the frame is incomplete.
[[nodiscard]] Result<std::optional<QCborValue>> takeFrame(QByteArray& stream, qsizetype maxBytes = maxFrameBytes);

} // namespace warpdesk
