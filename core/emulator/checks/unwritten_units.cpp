#include "core/emulator/checks/unwritten.h"

#include "core/emulator/machine/access.h"
#include "core/emulator/machine/cluster.h"

#include <algorithm>

// How unwritten values pass through copies, tensor memory and the tensor cores.
namespace warpdesk::emulator {
namespace {

using LineOrigins = std::vector<std::optional<Origin>>;

Origin originAt(Warp& warp, int lane, const ShadowMemory& shadow, std::size_t offset) {
    const Origin stored = shadow.storedOrigin(offset, 1);
    return stored.instruction >= 0
               ? stored
               : Origin{warp.instructionNumber(), offset, static_cast<quint16>(warp.threadOf(lane)), Space::Cluster};
}

/// For each line of a product, something unwritten that goes into it. Empty if nothing does.
LineOrigins originsOfLines(Warp& warp, int lane, const ShadowMemory& shadow, std::span<const ProductFlow::Part> parts,
                           int lines) {
    LineOrigins origins;
    for (const auto& [factor, first] : parts) {
        for (std::size_t index = 0; index < factor->pieces.size(); ++index) {
            const std::size_t piece = factor->pieces[index];
            const std::size_t bytes = factor->isPadded ? 2 * bitsOf(factor->type) : factor->pieceBytes;
            for (auto at = shadow.firstUnwritten(piece, bytes); at;
                 at = shadow.firstUnwritten(*at + 1, piece + bytes - *at - 1)) {
                const std::size_t element = ((index * factor->pieceBytes) + *at - piece) * 8 / factor->slotBits();
                origins.resize(lines);
                auto& origin =
                    origins[first + (factor->isTransposed ? element % factor->lines : element / factor->depth)];
                if (!origin)
                    origin = originAt(warp, lane, shadow, *at);
                origin->isComputed = true;
            }
        }
    }
    return origins;
}

const Origin* originOfCell(const LineOrigins& rows, const LineOrigins& columns, int row, int column) {
    return !rows.empty() && rows[row] ? &*rows[row] : !columns.empty() && columns[column] ? &*columns[column] : nullptr;
}

} // namespace

void UnwrittenChecker::onOverwrite(const ByteRun& run, bool isWritten) {
    isWritten ? shared_.markWritten(run.at, run.bytes) : shared_.forget(run.at, run.bytes);
}

void UnwrittenChecker::onCopy(Warp& warp, int lane, const BulkCopy& copy) {
    for (const ByteRun& filled : copy.fills)
        shared_.markWritten(filled.at, filled.bytes);
    for (const BulkCopy::Move& move : copy.moves) {
        if (copy.isToGlobal)
            copyToGlobal(warp, lane, copy, move);
        else if (copy.isFromGlobal)
            copyFromGlobal(warp, lane, *copy.region, move);
        else if (!copy.reduction || shared_.firstUnwritten(move.from, move.bytes))
            shared_.copy(move.to, shared_, move.from, move.bytes);
    }
}

void UnwrittenChecker::copyFromGlobal(Warp& warp, int lane, const Region& region, const BulkCopy::Move& move) {
    shared_.markWritten(move.to, move.bytes);
    const std::byte* const flags = region.written != nullptr ? region.written + (move.from - region.base) : nullptr;
    if (flags == nullptr || std::memchr(flags, 0, move.bytes) == nullptr)
        return;
    for (quint32 byte = 0; byte < move.bytes; ++byte)
        if (flags[byte] == std::byte{})
            shared_.markTainted(
                move.to + byte, 1, 0xff,
                {warp.instructionNumber(), move.from + byte, static_cast<quint16>(warp.threadOf(lane)), Space::Global});
}

void UnwrittenChecker::copyToGlobal(Warp& warp, int lane, const BulkCopy& copy, const BulkCopy::Move& move) {
    std::byte* const flags =
        copy.region->written != nullptr ? copy.region->written + (move.to - copy.region->base) : nullptr;
    if (const void* gap = flags != nullptr && copy.reduction ? std::memchr(flags, 0, move.bytes) : nullptr)
        reportOrigin(warp,
                     {warp.instructionNumber(), move.to + (static_cast<const std::byte*>(gap) - flags),
                      static_cast<quint16>(warp.threadOf(lane)), Space::Global},
                     Finding::Use::GlobalMemory);
    if (flags != nullptr)
        std::memset(flags, 0xff, move.bytes);
    const std::size_t end = move.from + move.bytes;
    for (auto at = shared_.firstUnwritten(move.from, move.bytes); at;
         at = shared_.firstUnwritten(*at + 1, end - *at - 1)) {
        const Origin origin = originAt(warp, lane, shared_, *at);
        const bool isCopied = !origin.isComputed && !copy.reduction;
        if (isCopied && origin.space == Space::Global && flags != nullptr)
            flags[*at - move.from] = {};
        else if (!isCopied || !(origin.mayBePadding ||
                                (shared_.followsWrittenClosely(*at) && shared_.looksLikePadding(*at, end, false))))
            return reportOrigin(warp, origin, Finding::Use::GlobalMemory);
    }
}

void UnwrittenChecker::onProduct(Warp& warp, const ProductFlow& flow) {
    LineOrigins rows = originsOfLines(warp, flow.lane, shared_, flow.rowParts, flow.rows);
    const LineOrigins columns = originsOfLines(warp, flow.lane, shared_, flow.columnParts, flow.columns);
    if (!flow.offsetOf) {
        for (int index = 0; index < warpsPerGroup; ++index)
            passThroughProduct(block_.warps()[warp.index() + index], flow, rows, columns);
        return;
    }
    for (const ByteRun& run : flow.accumulates ? std::span<const ByteRun>() : flow.runs)
        shared_.markWritten(run.at, run.bytes);
    for (int row = 0; row < flow.rows && !(rows.empty() && columns.empty()); ++row)
        for (int column = 0; column < flow.columns; ++column)
            if (const Origin* origin = originOfCell(rows, columns, row, column))
                shared_.markTainted(flow.offsetOf(row, column), tensorCellBytes, ~quint64{0}, *origin);
}

void UnwrittenChecker::passThroughProduct(Warp& warp, const ProductFlow& flow, LineOrigins& rows,
                                          const LineOrigins& columns) {
    if (!hasTaints(warp) && rows.empty() && columns.empty())
        return;
    const Instruction& instruction = warp.instruction();
    const int firstRow = warp.index() % warpsPerGroup * 16;
    for (int index = 0; index < std::ssize(instruction.values) - std::ssize(instruction.results); ++index) {
        if (const Taint* taint = taintOf(warp, instruction.values[index], allLanes)) {
            rows.resize(flow.rows);
            forEachLane(taint->lanes, [&](int lane) {
                (rows[firstRow + (lane / 4) + (index % 2 * 8)] = taint->origins[lane])->isComputed = true;
            });
        }
    }
    const int perRegister = flow.columns / 2 / static_cast<int>(instruction.results.size());
    for (int index = 0; index < std::ssize(instruction.results); ++index) {
        Taint taint;
        taint.copyFrom(flow.accumulates ? taintOf(warp, instruction.results[index], allLanes) : nullptr, allLanes);
        for (int part = 0; part < perRegister; ++part) {
            const int element = (index * perRegister) + part;
            for (int lane = 0; lane < warpLanes; ++lane)
                if (const Origin* origin = originOfCell(rows, columns, firstRow + (lane / 4) + (element / 2 % 2 * 8),
                                                        (element / 4 * 8) + (lane % 4 * 2) + (element % 2)))
                    taint.add(lane, lowBits(32 / perRegister) << (16 * part), *origin);
        }
        setTaint(warp, instruction.results[index], allLanes, &taint);
    }
}

/// The step has cleaned the results of a load.
void UnwrittenChecker::onTensorTransfer(Warp& warp, const TensorTransfer& transfer) {
    for (const ByteRun& run : transfer.isStore ? transfer.runs : std::span<const ByteRun>())
        shared_.markWritten(run.at, run.bytes);
    const auto hasUnwritten = [&](const ByteRun& run) { return shared_.firstUnwritten(run.at, run.bytes).has_value(); };
    if (transfer.isStore ? !hasTaints(warp) : std::ranges::none_of(transfer.runs, hasUnwritten))
        return;
    const int bytes = transfer.packs ? 2 : 4;
    auto offset = transfer.offsets.begin();
    for (const Operand& operand : transfer.isStore ? warp.instruction().values : warp.instruction().results) {
        Taint taint;
        taint.copyFrom(transfer.isStore ? taintOf(warp, operand, allLanes) : nullptr, allLanes);
        for (int lane = 0; lane < warpLanes; ++lane, ++offset) {
            for (int part = 0; part < 4 / bytes; ++part) {
                const std::size_t at = transfer.start + *offset + (part * tensorColumnBytes);
                if (transfer.isStore && hasLane(taint.lanes, lane))
                    shared_.markTainted(at, bytes, taint.bits[lane] >> (16 * part), taint.origins[lane]);
                else if (const auto first = transfer.isStore ? std::nullopt : shared_.firstUnwritten(at, bytes))
                    taint.add(lane, shared_.unwrittenBits(at, bytes) << (16 * part),
                              originAt(warp, lane, shared_, *first));
            }
        }
        if (!transfer.isStore)
            setTaint(warp, operand, allLanes, &taint);
    }
}

} // namespace warpdesk::emulator
