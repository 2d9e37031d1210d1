#include "core/emulator/checks/unwritten.h"

#include "core/emulator/machine/block.h"

#include <algorithm>

namespace warpdesk::emulator {
namespace {

void describeUnwritten(Warp& warp, const Origin& origin, const char* use, Finding& finding) {
    const QString thread = warp.block().describeThread(origin.thread);
    if (origin.space == Space::Generic) {
        finding.message = fill("In %1, this shuffle reads lane %2, which takes no part in it. The value %3.", thread,
                               origin.address, use);
        finding.hint = "Let that lane take part, or do not use what is read from it.";
    } else {
        finding.message = fill("In %1, this reads %2, which nothing has written. The value %3.", thread,
                               describePlace(warp, origin.space, origin.address), use);
        finding.hint = origin.space == Space::Shared ? "Write it first, a struct's padding included. If another thread "
                                                       "or an asynchronous copy does, wait for that."
                                                     : "Give the variable a value first.";
    }
    finding.otherPtxLine = warp.instruction().line;
    finding.otherMessage = fill("Here the unwritten value %1.", use);
}

/// Runs the operation with the tainted bits of the sources in `raised` set, and those of the others clear.
std::vector<Lanes> probeOperation(Warp& warp, const Operation& operation, std::span<const Taint* const> taints,
                                  quint64 raised) {
    std::vector<Lanes> sources;
    sources.reserve(taints.size());
    std::vector<const Lanes*> from;
    for (std::size_t index = 0; index < taints.size(); ++index) {
        Lanes& value = sources.emplace_back(warp.read(warp.instruction().values[index]));
        from.push_back(&value);
        if (const Taint* taint = taints[index])
            forEachLane(taint->lanes, [&](int lane) {
                value[lane] =
                    (raised >> index & 1) != 0 ? value[lane] | taint->bits[lane] : value[lane] & ~taint->bits[lane];
            });
    }
    std::vector<Lanes> results(warp.instruction().results.size());
    std::vector<Lanes*> to(results.size());
    std::ranges::transform(results, to.begin(), [](Lanes& result) { return &result; });
    operation.compute(operation, to.data(), from.data());
    return results;
}

/// Compares runs in which each tainted source, and then all of them, differ from a first. That is exact for operations
/// that move bits, and for products of matrices, in which all ones is a NaN.
void spreadBits(Warp& warp, const Operation& operation, std::span<const Taint* const> taints, LaneMask lanes,
                std::span<Taint> results) {
    const std::vector<Lanes> lowered = probeOperation(warp, operation, taints, 0);
    const auto compare = [&](quint64 raised, const Taint& blamed) {
        const std::vector<Lanes> changed = probeOperation(warp, operation, taints, raised);
        for (std::size_t result = 0; result < results.size(); ++result)
            forEachLane(lanes, [&](int lane) {
                const int from = hasLane(blamed.lanes, lane) ? lane : firstLane(blamed.lanes);
                results[result].add(lane, changed[result][lane] ^ lowered[result][lane], blamed.origins[from]);
            });
    };
    Taint all;
    int tainted = 0;
    for (std::size_t index = 0; index < taints.size(); ++index) {
        if (const Taint* taint = taints[index]) {
            compare(quint64{1} << index, *taint);
            all.spreadFrom(taint, allLanes);
            ++tainted;
        }
    }
    if (tainted > 1)
        compare(~quint64{0}, all);
}

void spreadWhole(const Operation& operation, std::span<const Taint* const> taints, LaneMask lanes, Taint& result) {
    for (std::size_t index = 0; index < taints.size(); ++index) {
        const Taint* taint = taints[index];
        if (!taint)
            continue;
        const quint64 used = lowBits(index < operation.sources.size() ? operandBits(operation.sources[index]) : 1);
        result.spreadFrom(taint, lanes & lanesWhere([&](int lane) { return (taint->bitsOf(lane) & used) != 0; }));
    }
}

} // namespace

void reportUnwritten(Warp& warp, const Taint* taint, LaneMask lanes, const char* use) {
    if (!taint)
        return;
    forEachLane(taint->lanes & lanes, [&](int lane) {
        const Origin& origin = taint->origins[lane];
        if (Finding* finding = warp.block().report({Problem::Unwritten, warp.program().code[origin.instruction].line}))
            describeUnwritten(warp, origin, use, *finding);
    });
}

void executeAmongTaints(Warp& warp, const Instruction& instruction, LaneMask lanes) {
    const LaneMask present = warp.strand().lanes;
    Taint guard;
    if (instruction.guard)
        guard.spreadFrom(warp.taintOf(*instruction.guard, present), present);
    // A guarded operation is a select between its result and what the register held.
    const bool isSelect = instruction.role == Instruction::Role::Operation;
    if (!isSelect)
        reportUnwritten(warp, &guard, present, "decides a branch");
    for (const Operand& source : instruction.sources)
        reportUnwritten(warp, warp.taintOf(source, lanes), lanes,
                        instruction.fallsThrough && !instruction.rendezvous ? "decides an address"
                                                                            : "decides a branch");
    if (instruction.values.empty())
        for (const Operand& result : instruction.results)
            warp.setTaint(result, lanes, nullptr);
    if (lanes != 0)
        instruction.action(warp, instruction, lanes);
    if (isSelect && guard.lanes != 0)
        for (const Operand& result : instruction.results)
            warp.setTaint(result, guard.lanes, &guard);
}

void taintResults(Warp& warp, const Operation& operation, Spread spread, LaneMask lanes) {
    const Instruction& instruction = warp.instruction();
    const auto taintOf = [&](const Operand& value) { return warp.taintOf(value, lanes); };
    if (std::ranges::none_of(instruction.values, taintOf)) {
        for (const Operand& result : instruction.results)
            warp.setTaint(result, lanes, nullptr);
        return;
    }
    std::vector<const Taint*> taints(instruction.values.size());
    std::ranges::transform(instruction.values, taints.begin(), taintOf);
    std::vector<Taint> results(instruction.results.size());
    if (operation.flow == Operation::Flow::Select) {
        const LaneMask first = trueLanes(warp.read(instruction.values[2]));
        results[0].spreadFrom(taints[2], lanes);
        results[0].copyFrom(taints[0], lanes & first);
        results[0].copyFrom(taints[1], lanes & ~first);
    } else if (spread == Spread::Bits) {
        spreadBits(warp, operation, taints, lanes, results);
    } else {
        for (Taint& result : results)
            spreadWhole(operation, taints, lanes, result);
    }
    for (std::size_t index = 0; index < results.size(); ++index)
        warp.setTaint(instruction.results[index], lanes, &results[index]);
}

void addLoadedTaint(Warp& warp, const Access& access, int offset, const DataType& type, Taint& taint) {
    for (const Space space : {Space::Shared, Space::Local}) {
        const TrackedMemory& memory = warp.memoryIn(space);
        forEachLane(access.in(space), [&](int lane) {
            const std::byte* place = access.host[lane] + offset;
            const quint64 bits = memory.unwrittenBits(place, type.bytes);
            if (bits == 0)
                return;
            Origin origin = memory.storedOrigin(place, bits);
            if (origin.instruction < 0)
                origin = {
                    warp.instructionNumber(),
                    static_cast<quint32>(access.addresses[lane] % windowBytes + offset + std::countr_zero(bits) / 8),
                    static_cast<quint16>(warp.threadOf(lane)), space};
            const bool taintsSign = type.isSigned && bits >> (8 * type.bytes - 1) != 0;
            taint.add(lane, taintsSign ? bits | ~lowBits(8 * type.bytes) : bits, origin);
        });
    }
}

void taintLoaded(Warp& warp, const Access& access, int offset, const DataType& type, Operand result) {
    quint64 unwritten = 0;
    for (const Space space : {Space::Shared, Space::Local}) {
        const TrackedMemory& memory = warp.memoryIn(space);
        withUnsignedOf(type.bytes, [&](auto element) {
            forEachLaneFast(access.in(space), [&](int lane) {
                unwritten |= memory.unwrittenBits(access.host[lane] + offset, sizeof element);
            });
        });
    }
    if (unwritten == 0)
        return;
    Taint taint;
    addLoadedTaint(warp, access, offset, type, taint);
    warp.setTaint(result, access.lanes, &taint);
}

void storeTaint(Warp& warp, const Access& access, int offset, int bytes, const Taint* taint) {
    const quint64 stored = lowBits(8 * bytes);
    const LaneMask tainted = taint ? lanesWhere([&](int lane) { return (taint->bitsOf(lane) & stored) != 0; }) : 0;
    reportUnwritten(warp, taint, tainted & access.in(Space::Global), "reaches global memory");
    for (const Space space : {Space::Shared, Space::Local}) {
        TrackedMemory& memory = warp.memoryIn(space);
        forEachLane(access.in(space) & ~tainted,
                    [&](int lane) { memory.markWritten(access.host[lane] + offset, bytes); });
        if (taint)
            forEachLane(access.in(space)&tainted, [&](int lane) {
                memory.markTainted(access.host[lane] + offset, bytes, taint->bits[lane], taint->origins[lane]);
            });
    }
}

} // namespace warpdesk::emulator
