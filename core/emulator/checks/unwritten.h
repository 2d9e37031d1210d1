#pragma once

#include "core/emulator/checks/shadow_memory.h"
#include "core/emulator/machine/observer.h"

namespace warpdesk::emulator {

/// Reports the load that an unwritten value comes from, as the warp's current instruction uses it.
void reportOrigin(Warp& warp, const Origin& origin, Finding::Use use);

/// Follows unwritten values from their loads to where they matter.
class UnwrittenChecker final : public Observer {
public:
    /// `shared` stands for the memory of the whole cluster.
    UnwrittenChecker(Block& block, std::shared_ptr<ShadowMemory> shared);

    void onStart() override;
    [[nodiscard]] bool wantsSteps() const override { return true; }
    void onStep(Warp& warp, const Instruction& instruction, LaneMask lanes) override;
    void onAccess(Warp& warp, const Access& access) override;
    void onExchange(Warp& warp, const Meeting& meeting, const LaneFlow& flow) override;
    void onStackChange(Warp& warp, const StackChange& change) override;
    void onCopy(Warp& warp, int lane, const BulkCopy& copy) override;
    void onProduct(Warp& warp, const ProductFlow& flow) override;
    void onTensorTransfer(Warp& warp, const TensorTransfer& transfer) override;
    void onOverwrite(const ByteRun& run, bool isWritten) override;

private:
    struct WarpShadow {
        RegisterTaints registers;
        ShadowMemory local;
    };

    [[nodiscard]] bool hasTaints(const Warp& warp) const;
    /// Null unless one of the lanes is tainted.
    [[nodiscard]] const Taint* taintOf(const Warp& warp, Operand operand, LaneMask lanes) const;
    void setTaint(const Warp& warp, Operand result, LaneMask lanes, const Taint* taint);
    /// Calls `visit(shadow, offset, lane)` for each lane of the access that is in shared or local memory.
    template <typename Visit>
    void forEachPlace(Warp& warp, const Access& access, const Visit& visit);

    void stepAmongTaints(Warp& warp, const Instruction& instruction, LaneMask lanes);
    void passThroughOperation(Warp& warp, const Instruction& instruction, LaneMask lanes);
    void load(Warp& warp, const Access& access);
    void store(Warp& warp, const Access& access);
    void update(Warp& warp, const Access& access);
    /// That of the element at `offset` in what each lane reads.
    [[nodiscard]] Taint loadedTaint(Warp& warp, const Access& access, int offset, const DataType& type);
    /// Marks that element as written with a value of that taint, which may be null.
    void storeTaint(Warp& warp, const Access& access, int offset, int bytes, const Taint* taint);

    void copyFromGlobal(Warp& warp, int lane, const Region& region, const BulkCopy::Move& move);
    void copyToGlobal(Warp& warp, int lane, const BulkCopy& copy, const BulkCopy::Move& move);
    /// For one warp of a warpgroup's product, given the origin of anything unwritten in each row and column.
    void passThroughProduct(Warp& warp, const ProductFlow& flow, std::vector<std::optional<Origin>>& rows,
                            const std::vector<std::optional<Origin>>& columns);

    Block& block_;
    std::shared_ptr<ShadowMemory> sharedOwner_;
    ShadowMemory& shared_;
    std::vector<WarpShadow> warps_;
    bool followsGlobal_;
};

} // namespace warpdesk::emulator
