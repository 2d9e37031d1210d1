#pragma once

#include "core/emulator/debug/debugged_run.h"

namespace warpdesk::emulator {

/// Turns the accesses of a play into those of named elements, with their values.
class AccessRecorder {
public:
    using Listener = std::function<void(ElementAccess)>;

    /// Of all reads and writes of the steps for which `isOn` is set.
    AccessRecorder(const DebuggedRun& run, Listener listener) : run_(run), listener_(std::move(listener)) {}
    /// Of the writes to these elements alone.
    [[nodiscard]] Result<> watchOnly(const QList<DebugElement>& elements);
    /// Whether that block could write one of those.
    [[nodiscard]] bool concerns(Block& block) const;
    /// Sets its members for accesses, and `afterStep`.
    [[nodiscard]] Probe addTo(Probe probe);

    bool isOn = true;

private:
    /// Bytes that one lane reads or writes.
    struct Touch {
        int lane = 0;
        const std::byte* host = nullptr;
        qint64 bytes = 0;
        bool isWrite = false;
        QByteArray stored; ///< Empty where only memory will tell.
        bool isAtomic = false;
    };
    struct Pending {
        ElementAccess access;
        const std::byte* host = nullptr; ///< Null once it has its value.
        ElementType type = ElementType::U8;
        const quint64* oldValue = nullptr; ///< Where an atomic will put what it found.
    };

    void onAccess(Warp& warp, const Access& access);
    void onUnitAccess(Warp& warp, const UnitAccess& access);
    [[nodiscard]] const std::byte* watchedHost(std::size_t index, Block& block) const;
    void note(Warp& warp, const Touch& touch);
    void noteElement(Warp& warp, const Touch& touch, const NamedArrays::Found& found, const std::byte* host);
    void finishStep();

    const DebuggedRun& run_;
    Listener listener_;
    std::vector<NamedArrays::Found> watched_;
    std::vector<Pending> pending_;
};

} // namespace warpdesk::emulator
