#include "core/emulator/debug/access_recorder.h"

#include "core/emulator/debug/thread_values.h"

namespace warpdesk::emulator {
namespace {

qint64 distanceBetween(const std::byte* from, const std::byte* to) {
    return static_cast<qint64>(reinterpret_cast<quintptr>(to) - reinterpret_cast<quintptr>(from));
}

QString elementText(ElementType type, const void* bytes) {
    return Array{type, {1}, QByteArray(static_cast<const char*>(bytes), sizeOf(type))}.textAt(0);
}

} // namespace

Result<> AccessRecorder::watchOnly(const QList<DebugElement>& elements) {
    for (const DebugElement& element : elements)
        watched_.push_back({WD_TRY(run_.arrays.holderOf(element)), element});
    return {};
}

/// Null where the block cannot reach it.
const std::byte* AccessRecorder::watchedHost(std::size_t index, Block& block) const {
    const auto& [entry, element] = watched_[index];
    Block* owner = nullptr;
    if (entry->array.isShared)
        for (Block& one : block.cluster().blocks())
            owner = one.number() == element.block ? &one : owner;
    const std::byte* const start = entry->hostIn(owner);
    return start != nullptr ? start + (element.index * sizeOf(entry->array.type)) : nullptr;
}

bool AccessRecorder::concerns(Block& block) const {
    for (std::size_t index = 0; index < watched_.size(); ++index)
        if (watchedHost(index, block) != nullptr)
            return true;
    return false;
}

Probe AccessRecorder::addTo(Probe probe) {
    probe.onAccess = [this](Warp& warp, const Access& access) { onAccess(warp, access); };
    probe.onUnitAccess = [this](Warp& warp, const UnitAccess& access) { onUnitAccess(warp, access); };
    probe.afterStep = [this] { finishStep(); };
    return probe;
}

void AccessRecorder::onAccess(Warp& warp, const Access& access) {
    using enum Access::Kind;
    if (!isOn || access.kind == CopyStart || access.kind >= MbarrierInit || (!watched_.empty() && !access.writes()))
        return;
    const Instruction& instruction = warp.instruction();
    forEachLane(access.in(Space::Global) | access.in(Space::Shared) | access.in(Space::Constant), [&](int lane) {
        Touch touch{lane,         access.host[lane],
                    access.bytes, access.writes(),
                    {},           access.kind == Update || access.kind == Exchange};
        if (access.kind == Store)
            for (const Operand& value : instruction.values)
                touch.stored += bytesOfBits(warp.read(value)[lane], access.bytes / std::ssize(instruction.values));
        note(warp, touch);
    });
}

void AccessRecorder::onUnitAccess(Warp& warp, const UnitAccess& access) {
    const bool isWrite = access.kind != UnitAccess::Kind::Read;
    if (!isOn || (!watched_.empty() && !isWrite))
        return;
    for (const ByteRun& run : access.runs)
        note(warp, {access.lane,
                    access.isGlobal ? warp.memory().addressSpace().bytesAt(run.at).data()
                                    : &warp.block().cluster().memory()[run.at],
                    run.bytes, isWrite});
}

void AccessRecorder::note(Warp& warp, const Touch& touch) {
    for (std::size_t index = 0; index < watched_.size(); ++index)
        if (const std::byte* const host = watchedHost(index, warp.block());
            host != nullptr && distanceBetween(touch.host, host) < touch.bytes &&
            distanceBetween(host, touch.host) < sizeOf(watched_[index].entry->array.type))
            noteElement(warp, touch, watched_[index], host);
    auto found = watched_.empty() ? run_.arrays.find(warp.block(), touch.host) : std::nullopt;
    if (!found)
        return;
    const int size = sizeOf(found->entry->array.type);
    const std::byte* host =
        found->entry->hostIn(run_.timeline.blockNumbered(found->element.block)) + (found->element.index * size);
    for (; distanceBetween(touch.host, host) < touch.bytes && found->element.index < found->entry->count;
         host += size, ++found->element.index)
        noteElement(warp, touch, *found, host);
}

void AccessRecorder::noteElement(Warp& warp, const Touch& touch, const NamedArrays::Found& found,
                                 const std::byte* host) {
    const ElementType type = found.entry->array.type;
    Pending pending{{run_.placeOf(warp, touch.lane), run_.kernel.ownFrameOf(DebuggedRun::stepping(warp, touch.lane)).at,
                     found.element, touch.isWrite},
                    host,
                    type};
    const qint64 offset = distanceBetween(touch.host, host);
    if (const bool isStored = offset >= 0 && offset + sizeOf(type) <= touch.stored.size(); isStored || !touch.isWrite) {
        pending.access.value =
            elementText(type, isStored ? static_cast<const void*>(touch.stored.constData() + offset) : host);
        pending.host = nullptr;
    }
    if (const Operands& results = warp.instruction().results; touch.isAtomic && results.size() == 1 && offset == 0)
        pending.oldValue = &warp.read(results.front())[touch.lane];
    pending_.push_back(std::move(pending));
}

void AccessRecorder::finishStep() {
    for (auto one = pending_.begin(); one != pending_.end(); ++one) {
        if (one->host != nullptr) {
            // Lanes update a word in turn, so each leaves what the next one finds.
            const auto next = one->oldValue == nullptr
                                  ? pending_.end()
                                  : std::ranges::find(one + 1, pending_.end(), one->host, &Pending::host);
            one->access.value = elementText(one->type, next != pending_.end() && next->oldValue != nullptr
                                                           ? static_cast<const void*>(next->oldValue)
                                                           : one->host);
        }
        listener_(std::move(one->access));
    }
    pending_.clear();
}

} // namespace warpdesk::emulator
