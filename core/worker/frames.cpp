#include "core/worker/frames.h"

#include <QBuffer>
#include <QCborMap>
#include <QCborStreamWriter>
#include <QtEndian>

namespace warpdesk {
namespace {

constexpr qsizetype frameHeaderBytes = 8;

tl::unexpected<Error> badFrame(const QString& cause) {
    return fail(ErrorKind::ToolFailed, fill("Cannot talk to warpdesk-worker: %1.", cause),
                "Use the warpdesk-worker that came with this Warpdesk.");
}

} // namespace

QByteArray encodeFrame(const QCborValue& message) {
    QByteArray frame = QByteArray("WD").leftJustified(frameHeaderBytes);
    QBuffer body(&frame);
    body.open(QIODevice::Append);
    QCborStreamWriter writer(&body);
    QCborValue(message).toCbor(writer);
    qToBigEndian(protocolVersion, frame.data() + 2);
    qToBigEndian(static_cast<quint32>(frame.size() - frameHeaderBytes), frame.data() + 4);
    return frame;
}

QByteArray requestFrame(const QString& call, const QCborValue& request) {
    return encodeFrame(QCborMap{{"call", call}, {"request", request}});
}

std::optional<quint16> protocolOf(const QByteArray& stream) {
    return stream.size() < frameHeaderBytes ? std::nullopt
                                            : std::optional(qFromBigEndian<quint16>(stream.constData() + 2));
}

qsizetype firstFrameBytes(const QByteArray& stream) {
    return stream.size() < frameHeaderBytes ? 0 : frameHeaderBytes + qFromBigEndian<quint32>(stream.constData() + 4);
}

Result<std::optional<QCborValue>> takeFrame(QByteArray& stream, qsizetype maxBytes) {
    const std::optional<quint16> protocol = protocolOf(stream);
    if (!protocol)
        return std::nullopt;
    if (!stream.startsWith("WD"))
        return badFrame("the stream holds something other than its messages");
    if (*protocol != protocolVersion)
        return badFrame(fill("it is %1 than this Warpdesk, as it has protocol %2 and not %3",
                             *protocol < protocolVersion ? "older" : "newer", *protocol, protocolVersion));
    const qsizetype size = firstFrameBytes(stream);
    if (size > maxBytes)
        return badFrame(fill("a message is larger than %1", byteSize(maxBytes)));
    if (stream.size() < size)
        return std::nullopt;

    QCborParserError error{};
    QCborValue message = QCborValue::fromCbor(stream.constData() + frameHeaderBytes, size - frameHeaderBytes, &error);
    if (error.error != QCborError::NoError)
        return badFrame("a message is damaged");
    // A resident process must not keep the room that its largest message took.
    if (size >= stream.size() / 2)
        stream = stream.sliced(size);
    else
        stream.remove(0, size);
    return message;
}

} // namespace warpdesk
