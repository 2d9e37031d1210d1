#include "core/emulator/checks/shared_alias.h"

#include <algorithm>

namespace warpdesk::emulator {

SharedAliasChecker::SharedAliasChecker(Block& block)
    : stores_(static_cast<std::size_t>(block.grid().execution().dynamicSharedBytes) / wordBytes) {}

void SharedAliasChecker::onStart() {
    std::ranges::fill(stores_, UnreadStore());
}

void SharedAliasChecker::onAccess(Warp& warp, const Access& access) {
    const bool isStore = access.kind == Access::Kind::Store && access.bytes >= static_cast<int>(wordBytes);
    forEachLane(access.in(Space::Shared), [&](int lane) {
        if (access.host[lane] < warp.block().sharedMemory().data() ||
            access.host[lane] >= std::to_address(warp.block().sharedMemory().end()))
            return;
        const quint64 address = access.addresses[lane] % windowBytes;
        const quint64 first = (address - warp.program().dynamicSharedAddress) / wordBytes;
        const UnreadStore own{warp.instruction().line, warp.threadOf(lane), warp.instruction().sharedArrays};
        for (quint64 word = first; word < std::min<quint64>(first + ((access.bytes + 3) / 4), stores_.size()); ++word) {
            const UnreadStore lost = std::exchange(stores_[word], isStore ? own : UnreadStore());
            if (!isStore || word != first || lost.arrays == 0 || own.arrays == 0 || (lost.arrays & own.arrays) != 0 ||
                lost.thread != own.thread)
                continue;
            if (Finding* finding = warp.block().report({Problem::SharedAlias, own.line, lost.line},
                                                       Fault::SharedArraysAlias, own.thread)) {
                finding->memory = placeOf(warp, Space::Shared, address, access.bytes);
                finding->subject = '`' + warp.program().dynamicSharedNames.join("` and `") + '`';
            }
        }
    });
}

} // namespace warpdesk::emulator
