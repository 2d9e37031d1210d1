#include "core/emulator/decode/shared_layout.h"

#include "core/emulator/program/execution.h"
#include "core/emulator/program/lanes.h"

namespace warpdesk::emulator {

SharedLayout layOutAsOnGpu(const SharedVariables& variables) {
    constexpr quint64 patternBytes = 1024;
    constexpr quint64 reservedBytes = 1024;
    constexpr quint64 reach = quint64{1} << 18;
    SharedLayout layout;
    quint64 end = reservedBytes;
    for (const auto& [position, variable] : variables.fixed) {
        layout.addresses[position] = alignedUp(end, variable.alignment);
        end = layout.addresses[position] + variable.bytes;
    }
    layout.dynamicAddress = alignedUp(end, std::max<quint64>(variables.dynamicAlignment, 16));
    if (variables.dynamicAlignment != 0)
        end = std::max<quint64>(end, reservedBytes + maxSharedBytesPerBlock) + patternBytes;
    const quint64 gap = (reach - std::min(end, reach)) / (variables.fixed.size() + 1) / patternBytes * patternBytes;
    quint64 shift = gap;
    for (auto& [position, address] : layout.addresses)
        address += std::exchange(shift, shift + gap);
    layout.dynamicAddress += shift;
    return layout;
}

} // namespace warpdesk::emulator
