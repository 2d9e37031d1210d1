#include "core/emulator/checks/traffic.h"

#include "core/emulator/operations/wide_loops.h"

#include <algorithm>

namespace warpdesk::emulator {
namespace {

constexpr int sectorBytes = 32;
constexpr int sharedBanks = 32;
constexpr int bankBytes = 4;

struct RequestSize {
    quint64 places = 1;
    quint64 sectors = 1;
    bool isExact = true; ///< It is if the addresses rise, as equal ones are then neighbours.
};

WD_WIDE_LOOPS RequestSize requestSizeOf(const Lanes& addresses, int count) {
    // Each test ends in a sign bit, which vectorises without comparing 64 bits.
    RequestSize size;
    quint64 falls = 0;
    for (int index = 1; index < count; ++index) {
        const quint64 difference = addresses[index] ^ addresses[index - 1];
        size.places += (0 - difference) >> 63;
        size.sectors += (0 - difference / sectorBytes) >> 63;
        falls |= addresses[index] - addresses[index - 1];
    }
    size.isExact = falls >> 63 == 0;
    return size;
}

RequestSize requestSizeOf(const Access& access) {
    if (access.in(Space::Global) == allLanes) {
        // The two rows of a block that is 16 threads wide often repeat each other.
        constexpr int half = warpLanes / 2;
        const bool repeats = std::memcmp(access.addresses.data(), &access.addresses[half], sizeof(Lanes) / 2) == 0;
        if (const RequestSize size = requestSizeOf(access.addresses, repeats ? half : warpLanes); size.isExact)
            return size;
    }
    Lanes addresses;
    int count = 0;
    forEachLane(access.in(Space::Global), [&](int lane) { addresses[count++] = access.addresses[lane]; });
    std::sort(addresses.begin(), addresses.begin() + count);
    return requestSizeOf(addresses, count);
}

void countSectors(const Access& access, Counters& counters) {
    const RequestSize size = requestSizeOf(access);
    ++counters.globalRequests;
    counters.sectors += static_cast<qint64>(size.sectors);
    counters.idealSectors += static_cast<qint64>(alignedUp(size.places * access.bytes, sectorBytes) / sectorBytes);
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

/// Then no two lanes want different words of one bank.
WD_WIDE_LOOPS bool liesInOneRowOfBanks(const Lanes& addresses) {
    quint64 differences = 0;
    for (const quint64 address : addresses)
        differences |= address ^ addresses[0];
    return differences < bankRowBytes;
}

void countBankConflicts(const Access& access, Counters& counters) {
    ++counters.sharedRequests;
    if (liesInOneRowOfBanks(access.addresses))
        return;
    // Wide accesses are served by half or quarter warps, as many lanes as fill the banks.
    const int unitBytes = std::max(access.bytes, bankBytes);
    const int lanesPerPass = sharedBanks * bankBytes / unitBytes;
    for (int first = 0; first < warpLanes; first += lanesPerPass)
        counters.bankConflicts +=
            extraPasses(access, access.in(Space::Shared) & static_cast<LaneMask>(lowBits(lanesPerPass) << first),
                        std::countr_zero(static_cast<unsigned>(unitBytes)));
}

} // namespace

void countTraffic(const Access& access, Counters& counters) {
    if (access.in(Space::Global) != 0)
        countSectors(access, counters);
    if (access.in(Space::Shared) != 0)
        countBankConflicts(access, counters);
}

void countTraffic(const BulkCopy& copy, Counters& counters) {
    counters.bulkBytes += copy.bytes();
    if (copy.isRepeat || copy.moves.empty() || copy.isFromGlobal == copy.isToGlobal)
        return;
    ++counters.globalRequests;
    quint64 total = 0;
    quint64 lastSector = ~quint64{0};
    for (const auto& [from, to, bytes] : copy.moves) {
        const quint64 first = (copy.isFromGlobal ? from : to) / sectorBytes;
        const quint64 last = ((copy.isFromGlobal ? from : to) + bytes - 1) / sectorBytes;
        counters.sectors += static_cast<qint64>(last - first) + (first == std::exchange(lastSector, last) ? 0 : 1);
        total += bytes;
    }
    counters.idealSectors += static_cast<qint64>(alignedUp(total, sectorBytes) / sectorBytes);
}

} // namespace warpdesk::emulator
