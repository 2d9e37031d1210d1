#include "core/emulator/checks/traffic.h"

#include <algorithm>

namespace warpdesk::emulator {
namespace {

constexpr int sectorBytes = 32;
constexpr int sharedBanks = 32;
constexpr int bankBytes = 4;

void countSectors(const Access& access, Counters& counters) {
    Lanes addresses;
    int count = 0;
    forEachLaneFast(access.in(Space::Global), [&](int lane) { addresses[count++] = access.addresses[lane]; });
    const std::span used(addresses.data(), count);
    if (!std::ranges::is_sorted(used)) {
        // The rows of a block that is narrower than a warp often repeat each other, and need no sorting.
        const auto repeat = std::ranges::is_sorted_until(used);
        if (std::equal(repeat, used.end(), used.begin()))
            count = static_cast<int>(repeat - used.begin());
        else
            std::ranges::sort(used);
    }
    int places = 1;
    int sectors = 1;
    for (int index = 1; index < count; ++index) {
        const quint64 difference = addresses[index] ^ addresses[index - 1];
        places += difference != 0 ? 1 : 0;
        sectors += difference >= sectorBytes ? 1 : 0;
    }
    ++counters.globalRequests;
    counters.sectors += sectors;
    counters.idealSectors += (places * access.bytes + sectorBytes - 1) / sectorBytes;
}

/// How many more passes than one it takes to serve these lanes. Those that want the same word share a pass.
int extraPasses(const Access& access, LaneMask lanes, int unitShift) {
    const quint64 banks = sharedBanks * bankBytes >> unitShift;
    std::array<quint64, sharedBanks> owner; // Of each bank: one of the words wanted from it.
    const auto unitOf = [&](int lane) { return access.addresses[lane] >> unitShift; };
    forEachLaneFast(lanes, [&](int lane) { owner[unitOf(lane) & (banks - 1)] = unitOf(lane); });
    quint64 differences = 0;
    forEachLaneFast(lanes, [&](int lane) { differences |= owner[unitOf(lane) & (banks - 1)] ^ unitOf(lane); });
    if (differences == 0)
        return 0;

    Lanes units;
    int count = 0;
    forEachLane(lanes, [&](int lane) { units[count++] = unitOf(lane); });
    std::sort(units.begin(), units.begin() + count);
    std::array<int, sharedBanks> passes{};
    for (int index = 0; index < count; ++index)
        passes[units[index] & (banks - 1)] += index == 0 || units[index] != units[index - 1] ? 1 : 0;
    return std::ranges::max(passes) - 1;
}

void countBankConflicts(const Access& access, Counters& counters) {
    // Wide accesses are served by half or quarter warps, as many lanes as fill the banks.
    const int unitBytes = std::max(access.bytes, bankBytes);
    const int lanesPerPass = sharedBanks * bankBytes / unitBytes;
    for (int first = 0; first < warpLanes; first += lanesPerPass)
        counters.bankConflicts +=
            extraPasses(access, access.in(Space::Shared) & static_cast<LaneMask>(lowBitsMask(lanesPerPass) << first),
                        std::countr_zero(static_cast<unsigned>(unitBytes)));
    ++counters.sharedRequests;
}

} // namespace

void countTraffic(const Access& access, Counters& counters) {
    if (access.in(Space::Global) != 0)
        countSectors(access, counters);
    if (access.in(Space::Shared) != 0)
        countBankConflicts(access, counters);
}

} // namespace warpdesk::emulator
