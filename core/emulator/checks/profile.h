#pragma once

#include "core/emulator/machine/observer.h"
#include "core/launch/protocol/profile.h"
#include "core/ptx/module.h"

namespace warpdesk::emulator {

struct InstructionCounts {
    Counters counters;
    std::shared_ptr<const AccessSample> worstAccess;
};

/// What one host thread has counted, by instruction.
using Counts = std::vector<InstructionCounts>;

/// Counts the instructions that warps execute, and their traffic.
class Profiler final : public Observer {
public:
    explicit Profiler(Counts& counts) : counts_(counts) {}

    [[nodiscard]] bool wantsSteps() const override { return true; }
    void onStep(Warp& warp, const Instruction& instruction, LaneMask lanes) override;
    void onAccess(Warp& warp, const Access& access) override;
    void onCopy(Warp& warp, int lane, const BulkCopy& copy) override;
    void onProduct(Warp& warp, const ProductFlow& flow) override;

private:
    Counts& counts_;
};

/// A longer profile takes seconds to send and to show.
constexpr qsizetype maxProfileLines = 16'384;

/// The host threads' counts, by line of PTX. Past the limit, an entry also holds the counts of some later lines that
/// come from the same source line, so the totals of source lines stay exact.
[[nodiscard]] QList<PtxLineCounters> profileOf(const ptx::Module& module, const Program& program,
                                               const std::vector<Counts>& countsByThread);

} // namespace warpdesk::emulator
