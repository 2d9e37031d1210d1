#pragma once

#include "core/emulator/machine/observer.h"

namespace warpdesk::emulator {

/// Finds instructions that read the accumulators of a `wgmma`, or overwrite its A, before it has been waited for. It
/// also tells that a load from tensor memory is complete once its result is used, as the registers see to that.
class RegistersInFlight final : public Observer {
public:
    explicit RegistersInFlight(Block& block);

    void onStart() override;
    [[nodiscard]] bool wantsSteps() const override { return true; }
    void onStep(Warp& warp, const Instruction& instruction, LaneMask lanes) override;
    void onSynchronization(const Synchronization& event) override;

private:
    struct Flight {
        enum class Kind : quint8 { None, Accumulator, Factor, Loaded };

        Kind kind = Kind::None;
        int instruction = 0;
        int kernelInstruction = 0;
        qint64 group = 0;
    };
    /// Products and loads each count their groups. Those from `done` on are in flight.
    struct Groups {
        qint64 open = 0;
        qint64 done = 0;
        qint64 lastUsed = -1;

        [[nodiscard]] bool isBusy() const { return lastUsed >= done; }
    };
    struct WarpFlights {
        std::vector<Flight> bySlot;
        Groups products;
        Groups loads;

        [[nodiscard]] Flight flightOf(const Warp& warp, Operand operand) const;
        void set(const Warp& warp, Operand operand, const Flight& flight);
    };

    static void noteIssue(Warp& warp, const Instruction& instruction, WarpFlights& flights);
    static void report(Warp& warp, const Flight& flight, LaneMask lanes);

    std::vector<WarpFlights> warps_;
};

} // namespace warpdesk::emulator
