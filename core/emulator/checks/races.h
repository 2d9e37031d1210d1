#pragma once

#include "core/emulator/checks/global_history.h"
#include "core/emulator/checks/mark_writer.h"
#include "core/emulator/checks/shared_history.h"
#include "core/emulator/machine/access.h"
#include "core/emulator/machine/observer.h"

namespace warpdesk::emulator {

/// Finds accesses to shared or global memory that nothing orders, by one block's threads or against any earlier
/// block's.
class RaceChecker final : public Observer {
public:
    RaceChecker(Block& block, std::shared_ptr<SharedHistory> shared, GlobalHistory& global);

    void onStart() override;
    void onFinish() override;
    void onAccess(Warp& warp, const Access& access) override;
    void onUnitAccess(Warp& warp, const UnitAccess& access) override;
    void onSynchronization(const Synchronization& event) override;
    void onHeapAllocation(quint64 address, quint64 bytes) override;

private:
    /// A read of shared memory that needs its marks only if something else than a barrier follows.
    struct DeferredRead {
        AccessEvent event;
        LaneMask lanes;
        int bytes;
        std::array<quint32, warpLanes> offsets;
    };

    /// Whether a barrier of the block orders all accesses to shared memory before it, as no unit or other block made
    /// any.
    [[nodiscard]] bool barrierOrdersAll() const;
    void startInterval();
    void defer(Warp& warp, const Access& access);
    void markDeferredReads();
    [[nodiscard]] MarkWriter writerOf(AccessKind kind, Space space, Mark first, int warp) const;
    [[nodiscard]] AccessEvent eventOf(Warp& warp, Unit unit, quint32 barrier = 0);
    [[nodiscard]] AccessEvent eventOf(Warp& warp, const Access& access);
    /// A cluster's scope is a block's in a launch without clusters, and else the device's.
    [[nodiscard]] MemoryOrder orderOf(const Instruction& instruction) const;
    void noteRemoteUses(Warp& warp, const Access& access);
    void checkGlobal(Warp& warp, const UnitAccess& access, const AccessEvent& event);
    void orderWork(const Synchronization& event);
    void checkShared(Warp& warp, const Access& access, AccessKind kind);
    void checkGlobal(Warp& warp, const Access& access, AccessKind kind);
    [[nodiscard]] GlobalHistory::Area& areaAt(quint64 address);
    /// Those of the lanes that need no marks, as they read an area that nothing writes.
    [[nodiscard]] LaneMask lanesLeftUnmarked(GlobalHistory::Area& area, const Access& access, bool writes);
    void giveUpAttempt(GlobalHistory::Setback setback);
    void passOnThroughFlags(Warp& warp, const Access& access);

    Block& block_;
    const Program& program_;
    std::shared_ptr<SharedHistory> shared_;
    Ordering ordering_;
    GlobalHistory& global_;
    EventWriter globalEvents_;
    std::array<GlobalHistory::Area*, 8> recentAreas_{};
    std::size_t areasMissed_ = 0;

    std::vector<DeferredRead> deferred_;
    bool defersReads_ = false;     ///< Since the last barrier, shared memory has seen only plain reads.
    bool hasUnseenCopies_ = false; ///< A `cp.async` has landed that no thread has waited for.
};

} // namespace warpdesk::emulator
