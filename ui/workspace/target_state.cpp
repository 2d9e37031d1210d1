#include "ui/workspace/target_state.h"

#include <algorithm>

namespace warpdesk {

const Kernel* Snapshot::kernel(const QString& name) const {
    if (build == nullptr)
        return nullptr;
    const auto found = std::ranges::find(build->kernels, name, &Kernel::demangled);
    return found != build->kernels.end() ? &*found : nullptr;
}

bool TargetState::accept(const Snapshot& snapshot) {
    const auto isFinal = [](const Snapshot& one) { return one && one->isFinished && !one->isPreview; };
    if (!isFinal(snapshot) && isFinal(latest) && latest.revision == snapshot.revision)
        return false;
    latest = snapshot;
    const bool isGood = snapshot->isFinished && snapshot->ok();
    if (snapshot->isPreview) {
        if (snapshot->module)
            previewWithPtx = snapshot;
        if (isGood)
            goodPreview = snapshot;
        return true;
    }
    if (snapshot->module) {
        withPtx = snapshot;
        previewWithPtx = {};
    }
    if (isGood) {
        if (good && good.revision != snapshot.revision)
            previous = good;
        good = snapshot;
        goodPreview = {};
    }
    return true;
}

TargetState TargetState::showing(const QString& kernel) const {
    TargetState shown = *this;
    if (previewWithPtx.kernel(kernel) != nullptr)
        shown.withPtx = previewWithPtx;
    if (goodPreview.kernel(kernel) != nullptr) {
        shown.previous = good;
        shown.good = goodPreview;
    }
    return shown;
}

} // namespace warpdesk
