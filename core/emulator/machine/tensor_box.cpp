#include "core/emulator/machine/tensor_box.h"

#include "core/emulator/machine/access.h"
#include "core/emulator/machine/swizzle.h"
#include "core/launch/data/tensor_map_bits.h"

#include <algorithm>

namespace warpdesk::emulator {
namespace {

constexpr int boxAlignment = 128;
/// Each half of any float type's NaN, as an H200 fills it in.
constexpr quint16 nanFillPattern = 0x7ff7;

std::nullopt_t haltAtBox(Warp& warp, int lane, Problem problem, const QString& deed, const QString& remedy) {
    warp.haltForMisuse(problem, lane, deed, remedy);
    return std::nullopt;
}

/// What the emulator lacks for this copy; null for nothing.
const char* unsupportedPartOf(const TensorMap& map, bool isLoad) {
    if (map.interleave != 0)
        return "an interleaved layout";
    if (map.swizzle == TensorMap::Swizzle128Flipped)
        return "a swizzle that flips halves of 8 bytes";
    return map.isPadded() && !isLoad ? "padded elements of 4 or 6 bits to store" : nullptr;
}

/// Each row's distance from the start of the tensor; nothing for a row outside it.
std::vector<std::optional<quint64>> rowOffsetsOf(const TensorBox& box) {
    const TensorMap& map = box.map;
    std::vector<std::optional<quint64>> rows{0};
    for (qsizetype dimension = 1; dimension < map.extents.size(); ++dimension) {
        QList<qint64> coordinates = box.rows;
        for (qint64 step = 0; box.rows.isEmpty() && step < map.box[dimension]; step += map.elementSteps[dimension])
            coordinates.append(box.corner[dimension] + step);
        std::vector<std::optional<quint64>> more;
        for (const qint64 coordinate : std::as_const(coordinates))
            for (const std::optional<quint64>& row : rows)
                more.push_back(
                    row && coordinate >= 0 && coordinate < map.extents[dimension]
                        ? std::optional(*row + (static_cast<quint64>(coordinate) * map.strides[dimension - 1]))
                        : std::nullopt);
        rows = std::move(more);
    }
    return rows;
}

void addMove(BulkCopy& copy, quint64 global, quint64 shared, quint32 bytes) {
    const BulkCopy::Move move{copy.isFromGlobal ? global : shared, copy.isFromGlobal ? shared : global, bytes};
    BulkCopy::Move* const last = copy.moves.empty() ? nullptr : &copy.moves.back();
    if (last != nullptr && last->from + last->bytes == move.from && last->to + last->bytes == move.to)
        last->bytes += bytes;
    else
        copy.moves.push_back(move);
}

/// False, with the run halted, unless the bytes are in the buffer that the copy's first row is in.
bool checkRow(Warp& warp, int lane, BulkCopy& copy, quint64 address, quint64 bytes) {
    if (copy.region == nullptr)
        copy.region = warp.memory().in(Space::Global).find(address);
    const Region* region = copy.region;
    if (region != nullptr && address - region->base < region->bytes && bytes <= region->base + region->bytes - address)
        return true;
    reportBadAccess(warp, {lane, copy.isToGlobal, static_cast<int>(bytes), 1, Space::Global, address});
    warp.haltRun();
    return false;
}

} // namespace

std::optional<TensorMap> readTensorMap(Warp& warp, int lane, const Address& address, int dimensions) {
    const quint64 at = addressOfLane(warp, address, lane);
    if (const Space space = spaceAt(address.space, at); space == Space::Local || space == Space::Shared)
        return haltAtBox(warp, lane, Problem::BadDescriptor, fill("uses a tensor map in %1 memory", nameOf(space)),
                         "Pass it as a const __grid_constant__ parameter, or keep it in constant or global memory.");
    const auto range = claimRange(warp, lane, address.space, at, TensorMap::bytes, TensorMap::alignment, false);
    if (!range)
        return std::nullopt;
    if (const ByteRun run{range->at, TensorMap::bytes}; range->space == Space::Global)
        warp.block().tell(&Observer::onUnitAccess, warp,
                          UnitAccess{Unit::Thread, lane, UnitAccess::Kind::Read, {&run, 1}, Proxy::TensorMap, true});
    Result<TensorMap> map =
        decodeTensorMap(std::span<const std::byte, TensorMap::bytes>(range->host, TensorMap::bytes));
    if (!map)
        return haltAtBox(warp, lane,
                         map.error().kind == ErrorKind::Rejected ? Problem::Unsupported : Problem::BadDescriptor,
                         "cannot use this tensor map", map.error().text());
    if (map->extents.size() != dimensions)
        return haltAtBox(
            warp, lane, Problem::BadDescriptor,
            fill("copies in %1, with a tensor map of %2", counted(dimensions, "dimension"), map->extents.size()),
            "Give the instruction a coordinate for each dimension of the map.");
    return *map;
}

std::optional<BulkCopy> planBoxCopy(Warp& warp, int lane, const TensorBox& box, const Address& shared, bool isLoad) {
    const TensorMap& map = box.map;
    if (const char* part = unsupportedPartOf(map, isLoad))
        return haltAtBox(warp, lane, Problem::Unsupported,
                         fill("uses a tensor map with %1, which the emulator lacks", part),
                         "Run this kernel on a GPU.");
    if (box.corner[0] * map.elementBits() % (8 * Swizzle::pieceBytes) != 0)
        return haltAtBox(
            warp, lane, Problem::Misaligned,
            fill("starts a box at element %1 of its rows, which is not at a multiple of 16 bytes", box.corner[0]),
            "Round the innermost coordinate down, and skip the rest in shared memory.");
    if (!isLoad && std::ranges::min(box.corner + box.rows) < 0)
        return haltAtBox(warp, lane, Problem::OutOfBounds, "stores a box that starts at a negative coordinate",
                         "Only a load may start before the tensor.");
    if (!box.rows.isEmpty() && map.box[1] != 1)
        return haltAtBox(warp, lane, Problem::BadDescriptor, fill("moves four rows with a box of %1", map.box[1]),
                         "The box of a gather or a scatter has one row.");

    const Swizzle swizzle{static_cast<quint32>(map.swizzleSpan()), static_cast<quint32>(map.swizzleAtom())};
    // What of the tensor goes into a piece of shared memory.
    const qint64 pieceBytes = map.isPadded() ? 2 * map.elementBits() : Swizzle::pieceBytes;
    const auto pieces = static_cast<quint32>(map.box[0] * map.elementBits() / 8 / pieceBytes);
    const quint32 pitch = swizzle.isNone() ? pieces * Swizzle::pieceBytes : swizzle.span;
    const std::vector<std::optional<quint64>> rows = rowOffsetsOf(box);
    const auto tile = claimShared(warp, lane, shared.space, addressOfLane(warp, shared, lane), rows.size() * pitch,
                                  boxAlignment, isLoad);
    if (!tile)
        return std::nullopt;

    BulkCopy copy{.isFromGlobal = isLoad,
                  .isToGlobal = !isLoad,
                  .fillPattern = map.outOfBoundsFill != 0 ? nanFillPattern : quint16{0},
                  .roundsToTf32 = isLoad && map.isTf32()};
    const qint64 first = box.corner[0] * map.elementBits() / 8;
    const qint64 begin = std::max<qint64>(first, 0);
    const qint64 rowBytes = map.extents[0] * map.elementBits() / 8;
    // A store writes a row's last piece whole, also past the extent.
    const qint64 end = std::min(first + (pieces * pieceBytes),
                                isLoad ? rowBytes : (rowBytes + pieceBytes - 1) / pieceBytes * pieceBytes);
    auto rowAddress = static_cast<quint32>(tile->address);
    for (const std::optional<quint64>& row : rows) {
        const quint64 start = map.address + row.value_or(0);
        if (row && begin < end && !checkRow(warp, lane, copy, start + begin, end - begin))
            return std::nullopt;
        for (quint32 piece = 0; piece < pieces; ++piece) {
            const qint64 byte = first + (piece * pieceBytes);
            const auto inside =
                static_cast<quint32>(row && byte >= 0 ? std::clamp<qint64>(end - byte, 0, pieceBytes) : 0);
            const quint64 at = tile->at + (swizzle(rowAddress + (piece * Swizzle::pieceBytes)) - tile->address);
            if (inside > 0)
                addMove(copy, start + byte, at, inside);
            if (isLoad && inside < pieceBytes)
                copy.fills.add(at + inside, static_cast<quint32>(pieceBytes) - inside);
        }
        rowAddress += pitch;
    }
    return copy;
}

} // namespace warpdesk::emulator
