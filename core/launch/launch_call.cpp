#include "core/launch/launch_call.h"

#include "core/device/survey.h"

#include <QHashFunctions>

namespace warpdesk {

QString deviceId(DeviceKind kind, int ordinal) {
    switch (kind) {
    case DeviceKind::Cuda: return cudaDeviceId(ordinal);
    case DeviceKind::OpenCl: return openClDeviceId(ordinal);
    case DeviceKind::Emulator: break;
    }
    return "emulator";
}

qint64 fingerprintOf(QByteArrayView bytes) {
    // Without a seed this is SipHash, which is several times as fast as any QCryptographicHash.
    return static_cast<qint64>(qHashBits(bytes.data(), static_cast<std::size_t>(bytes.size())));
}

QString inputKey(const BufferSpec& buffer) {
    return fill("%1 %2 %3 %4", buffer.type, buffer.count, static_cast<int>(buffer.fill), buffer.detail);
}

} // namespace warpdesk
