#include "core/emulator/checks/unwritten.h"

#include "core/emulator/checks/taint_flow.h"
#include "core/emulator/machine/access.h"
#include "core/emulator/machine/cluster.h"
#include "core/emulator/machine/meeting.h"

#include <algorithm>

namespace warpdesk::emulator {
namespace {

void reportUnwritten(Warp& warp, const Taint* taint, LaneMask lanes, Finding::Use use) {
    forEachLane(taint ? taint->lanes & lanes : 0, [&](int lane) { reportOrigin(warp, taint->origins[lane], use); });
}

/// `isPartial` if the load read written bytes too.
bool isPadding(Warp& warp, const ShadowMemory& shadow, std::size_t at, const Origin& origin, bool isPartial) {
    if (!shadow.followsWrittenClosely(at))
        return false;
    const VariablePlace place = placeOf(warp, origin.space, origin.address, 1);
    const qint64 bytesLeft = ((place.size - place.index) * std::max(place.elementBytes, 1)) - place.byteInElement;
    // A debug build copies a local struct in small pieces, and tells it from an array.
    const bool isLocalStruct = origin.space == Space::Local && !warp.program().hasJoinedLocals && !place.isIdentifier;
    return bytesLeft > 0 && shadow.looksLikePadding(at, at + bytesLeft, isPartial || isLocalStruct);
}

/// Calls `visit(flags, lane)` for each lane in global memory that follows its writes, and returns those lanes.
template <typename Visit>
LaneMask forEachFollowedPlace(Warp& warp, const Access& access, const Visit& visit) {
    LaneMask followed = 0;
    for (LaneMask left = access.in(Space::Global); left != 0;) {
        const Region& region = *warp.memory().in(Space::Global).find(access.addresses[firstLane(left)]);
        const LaneMask lanes = left & lanesWithin(access, region);
        left &= ~lanes;
        if (region.written == nullptr)
            continue;
        followed |= lanes;
        forEachLaneFast(lanes, [&](int lane) { visit(region.written + (access.addresses[lane] - region.base), lane); });
    }
    return followed;
}

} // namespace

void reportOrigin(Warp& warp, const Origin& origin, Finding::Use use) {
    const Instruction& load = warp.program().code[origin.instruction];
    const bool isShuffle = origin.space == Space::Generic;
    Finding* finding = warp.block().report({Problem::Unwritten, load.line},
                                           isShuffle ? Fault::AbsentLane : Fault::UnwrittenRead, origin.thread);
    if (!finding)
        return;
    finding->otherPtxLine = warp.instruction().line;
    finding->use = use;
    finding->unit = load.unit;
    if (isShuffle)
        finding->numbers = {static_cast<qint64>(origin.address)};
    else if (origin.space == Space::Cluster)
        finding->memory = placeInCluster(warp, origin.address, 0);
    else
        finding->memory = placeOf(warp, origin.space, origin.address, load.element.bytes);
}

UnwrittenChecker::UnwrittenChecker(Block& block, std::shared_ptr<ShadowMemory> shared)
    : block_(block), sharedOwner_(std::move(shared)), shared_(*sharedOwner_), warps_(block.warps().size()),
      followsGlobal_(std::ranges::any_of(block.grid().memory().in(Space::Global), &Region::written)) {}

bool UnwrittenChecker::hasTaints(const Warp& warp) const {
    return warps_[warp.index()].registers.isActive();
}

const Taint* UnwrittenChecker::taintOf(const Warp& warp, Operand operand, LaneMask lanes) const {
    return hasTaints(warp) && operand.isRegister() ? warps_[warp.index()].registers.find(warp.slotOf(operand), lanes)
                                                   : nullptr;
}

void UnwrittenChecker::setTaint(const Warp& warp, Operand result, LaneMask lanes, const Taint* taint) {
    warps_[warp.index()].registers.assign(warp.slotOf(result), lanes, taint, result.bits);
}

template <typename Visit>
void UnwrittenChecker::forEachPlace(Warp& warp, const Access& access, const Visit& visit) {
    for (const Space space : {Space::Shared, Space::Local}) {
        ShadowMemory& shadow = space == Space::Shared ? shared_ : warps_[warp.index()].local;
        const std::byte* start = (space == Space::Shared ? block_.cluster().memory() : warp.localMemory()).data();
        forEachLaneFast(access.in(space), [&](int lane) { visit(shadow, access.host[lane] - start, lane); });
    }
}

void UnwrittenChecker::onStart() {
    for (WarpShadow& warp : warps_)
        warp.registers.clean(0, allLanes);
    const quint32 start = block_.cluster().offsetIn(block_.rank(), 0);
    shared_.forget(start, block_.sharedMemory().size());
    const Region& reserved = block_.grid().program().reservedShared;
    shared_.markWritten(start + reserved.offset, reserved.bytes);
    // An atomic on the last bytes of a variable reads the rest of their word too.
    for (const Region& region : block_.grid().memory().in(Space::Shared))
        if (const quint64 end = start + region.offset + region.bytes; end % wordBytes != 0)
            shared_.markWritten(end, alignedUp(end, wordBytes) - end);
}

void UnwrittenChecker::onStep(Warp& warp, const Instruction& instruction, LaneMask lanes) {
    if (hasTaints(warp)) [[unlikely]]
        stepAmongTaints(warp, instruction, lanes);
}

[[gnu::noinline]] void UnwrittenChecker::stepAmongTaints(Warp& warp, const Instruction& instruction, LaneMask lanes) {
    const LaneMask present = warp.strand().lanes;
    Taint guard;
    if (instruction.guard)
        guard.spreadFrom(taintOf(warp, *instruction.guard, present), present);
    // A guarded operation is a select between its result and what the register held.
    const bool isSelect = instruction.role == Instruction::Role::Operation;
    if (!isSelect)
        reportUnwritten(warp, &guard, present, Finding::Use::Branch);
    for (const Operand& source : instruction.sources)
        reportUnwritten(warp, taintOf(warp, source, lanes), lanes,
                        instruction.fallsThrough && !instruction.rendezvous ? Finding::Use::Address
                                                                            : Finding::Use::Branch);
    if (instruction.operation || instruction.values.empty())
        passThroughOperation(warp, instruction, lanes);
    if (isSelect && guard.lanes != 0)
        for (const Operand& result : instruction.results)
            setTaint(warp, result, guard.lanes, &guard);
}

void UnwrittenChecker::passThroughOperation(Warp& warp, const Instruction& instruction, LaneMask lanes) {
    const auto taintOfValue = [&](const Operand& value) { return taintOf(warp, value, lanes); };
    if (std::ranges::none_of(instruction.values, taintOfValue)) {
        for (const Operand& result : instruction.results)
            setTaint(warp, result, lanes, nullptr);
        return;
    }
    std::vector<const Taint*> taints(instruction.values.size());
    std::ranges::transform(instruction.values, taints.begin(), taintOfValue);
    const std::vector<Taint> results = taintsAfterOperation(warp, taints, lanes);
    for (std::size_t index = 0; index < results.size(); ++index)
        setTaint(warp, instruction.results[index], lanes, &results[index]);
}

void UnwrittenChecker::onAccess(Warp& warp, const Access& access) {
    using enum Access::Kind;
    const LaneMask global = followsGlobal_ ? access.in(Space::Global) : 0;
    if ((access.in(Space::Shared) | access.in(Space::Local) | global) == 0 && !hasTaints(warp))
        return;
    switch (access.kind) {
    case CopySource:
    case MbarrierUse: return;
    case Load: return load(warp, access);
    case Store: return store(warp, access);
    case Update:
    case Exchange: return update(warp, access);
    case Print: {
        const Taint taint = loadedTaint(warp, access, 0, untypedData(access.bytes));
        return reportUnwritten(warp, &taint, access.lanes, Finding::Use::Print);
    }
    case CopyStart:
        return forEachPlace(warp, access,
                            [&](ShadowMemory& shadow, std::size_t at, int) { shadow.forget(at, access.bytes); });
    case Output: return storeTaint(warp, access, 0, access.bytes, nullptr);
    case CopyEnd:
    case CopyEndUnseen:
    case MbarrierInit:
        return forEachPlace(warp, access,
                            [&](ShadowMemory& shadow, std::size_t at, int) { shadow.markWritten(at, access.bytes); });
    }
}

/// The step has cleaned the results.
void UnwrittenChecker::load(Warp& warp, const Access& access) {
    const Instruction& instruction = warp.instruction();
    for (int index = 0; index < std::ssize(instruction.results); ++index) {
        const int offset = index * instruction.element.bytes;
        quint64 unwritten = 0;
        withUnsignedOf(instruction.element.bytes, [&](auto element) {
            forEachPlace(warp, access, [&](const ShadowMemory& shadow, std::size_t at, int) {
                unwritten |= shadow.unwrittenBits(at + offset, sizeof element);
            });
            if (followsGlobal_)
                forEachFollowedPlace(warp, access, [&](const std::byte* flags, int) {
                    unwritten |= readBits(flags + offset, sizeof element) ^ lowBits(8 * sizeof element);
                });
        });
        if (unwritten != 0) {
            const Taint taint = loadedTaint(warp, access, offset, instruction.element);
            setTaint(warp, instruction.results[index], access.lanes, &taint);
        }
    }
}

void UnwrittenChecker::store(Warp& warp, const Access& access) {
    const Instruction& instruction = warp.instruction();
    const int bytes = instruction.element.bytes;
    for (int index = 0; index < std::ssize(instruction.values); ++index)
        storeTaint(warp, access, index * bytes, bytes, taintOf(warp, instruction.values[index], access.lanes));
}

/// An atomic's values are each element's first operand, and then each one's second.
void UnwrittenChecker::update(Warp& warp, const Access& access) {
    const Instruction& instruction = warp.instruction();
    const int bytes = instruction.element.bytes;
    const int elements = access.bytes / bytes;
    for (int index = 0; index < elements; ++index) {
        const Taint found = loadedTaint(warp, access, index * bytes, instruction.element);
        Taint stored;
        stored.spreadFrom(access.kind == Access::Kind::Exchange ? nullptr : &found, access.lanes);
        for (std::size_t value = index; value < instruction.values.size(); value += elements)
            stored.spreadFrom(taintOf(warp, instruction.values[value], access.lanes), access.lanes);
        forEachLane(stored.lanes, [&](int lane) { stored.origins[lane].isComputed = true; });
        storeTaint(warp, access, index * bytes, bytes, &stored);
        if (!instruction.results.empty())
            setTaint(warp, instruction.results[index], access.lanes, &found);
    }
}

Taint UnwrittenChecker::loadedTaint(Warp& warp, const Access& access, int offset, const DataType& type) {
    Taint taint;
    const auto add = [&](int lane, quint64 bits, const Origin& origin) {
        const bool taintsSign = type.isSigned && bits >> (8 * type.bytes - 1) != 0;
        taint.add(lane, taintsSign ? bits | ~lowBits(8 * type.bytes) : bits, origin);
    };
    forEachPlace(warp, access, [&](const ShadowMemory& shadow, std::size_t at, int lane) {
        const quint64 bits = shadow.unwrittenBits(at + offset, type.bytes);
        if (bits == 0)
            return;
        Origin origin = shadow.storedOrigin(at + offset, bits);
        if (origin.instruction < 0) {
            const int byte = offset + (std::countr_zero(bits) / 8);
            origin = {warp.instructionNumber(), (access.addresses[lane] % windowBytes) + byte,
                      static_cast<quint16>(warp.threadOf(lane)), &shadow == &shared_ ? Space::Shared : Space::Local};
            origin.mayBePadding = isPadding(warp, shadow, at + byte, origin, bits != lowBits(8 * type.bytes));
        }
        add(lane, bits, origin);
    });
    forEachFollowedPlace(warp, access, [&](const std::byte* flags, int lane) {
        if (const quint64 bits = readBits(flags + offset, type.bytes) ^ lowBits(8 * type.bytes); bits != 0)
            add(lane, bits,
                {warp.instructionNumber(), access.addresses[lane] + offset + std::countr_zero(bits) / 8,
                 static_cast<quint16>(warp.threadOf(lane)), Space::Global, false,
                 std::count(flags, flags + access.bytes, std::byte{}) < access.bytes});
    });
    return taint;
}

void UnwrittenChecker::storeTaint(Warp& warp, const Access& access, int offset, int bytes, const Taint* taint) {
    withUnsignedOf(bytes, [&](auto element) {
        forEachPlace(warp, access, [&](ShadowMemory& shadow, std::size_t at, int) {
            shadow.markWritten(at + offset, sizeof element);
        });
        if (followsGlobal_)
            forEachFollowedPlace(warp, access,
                                 [&](std::byte* flags, int) { std::memset(flags + offset, 0xff, sizeof element); });
    });
    if (!taint)
        return;
    const quint64 stored = lowBits(8 * bytes);
    const LaneMask tainted = lanesWhere([&](int lane) { return (taint->bitsOf(lane) & stored) != 0; });
    // Unwritten global memory that is only copied stays unwritten, and matters where it is used.
    const auto taintedWhere = [&](const auto& holds) {
        return lanesWhere([&](int lane) { return hasLane(tainted, lane) && holds(taint->origins[lane]); });
    };
    const LaneMask copied =
        taintedWhere([](const Origin& origin) { return origin.space == Space::Global && !origin.isComputed; });
    const LaneMask followed = forEachFollowedPlace(warp, access, [&](std::byte* flags, int lane) {
        for (int byte = 0; byte < bytes && hasLane(copied, lane); ++byte)
            if ((taint->bits[lane] >> (8 * byte) & 0xff) != 0)
                flags[offset + byte] = {};
    });
    const LaneMask excused = (copied & followed) | taintedWhere([](const Origin& origin) {
                                 return origin.mayBePadding && !origin.isComputed;
                             });
    reportUnwritten(warp, taint, tainted & access.in(Space::Global) & ~excused, Finding::Use::GlobalMemory);
    forEachPlace(warp, access, [&](ShadowMemory& shadow, std::size_t at, int lane) {
        if (hasLane(tainted, lane))
            shadow.markTainted(at + offset, bytes, taint->bits[lane], taint->origins[lane]);
    });
}

void UnwrittenChecker::onExchange(Warp& warp, const Meeting& meeting, const LaneFlow& flow) {
    const auto lacksALane = [&](int lane) { return meeting.members[lane] != allLanes; };
    if (!hasTaints(warp) && meeting.lanes == allLanes && lanesWhere(lacksALane) == 0)
        return;
    std::array<Taint, 3> taints;
    for (Strand* party : meeting.parties) {
        warp.select(*party);
        const Operands& values = warp.instruction().values;
        for (std::size_t index = 0; index < values.size(); ++index)
            taints[index].copyFrom(taintOf(warp, values[index], party->lanes), party->lanes);
    }
    const std::array<Taint, 2> passed = taintsAfterExchange(warp, meeting, flow, taints);
    for (Strand* party : meeting.parties) {
        warp.select(*party);
        const Operands& results = warp.instruction().results;
        for (std::size_t index = 0; index < results.size(); ++index)
            setTaint(warp, results[index], party->lanes, &passed[index]);
    }
}

void UnwrittenChecker::onStackChange(Warp& warp, const StackChange& change) {
    auto& [registers, local] = warps_[warp.index()];
    if (change.kind == StackChange::Kind::Registers)
        return registers.clean(change.at, change.lanes);
    const std::size_t stride = warp.localStride();
    if (const std::size_t oldStride = local.size() / warpLanes; oldStride != stride) {
        ShadowMemory larger(stride * warpLanes);
        for (std::size_t lane = 0; lane < warpLanes; ++lane)
            larger.copy(lane * stride, local, lane * oldStride, oldStride);
        local = std::move(larger);
    }
    for (LaneMask left = change.lanes; left != 0; left &= left - 1) {
        const std::size_t stack = stride * firstLane(left);
        if (change.kind == StackChange::Kind::Allocation)
            local.forget(stack + change.at, change.bytes);
        else if (change.kind == StackChange::Kind::Copy)
            local.copy(stack + change.at, local, stack + change.from, change.bytes);
        else
            local.markWritten(stack + change.at, change.bytes);
    }
}

} // namespace warpdesk::emulator
