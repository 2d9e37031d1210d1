#pragma once

#include "core/arch/architecture.h"
#include "core/base/version.h"

#include <QList>

namespace warpdesk {

struct Clang {
    QString program;
    Version version;
    QList<Architecture> architectures; ///< Rising.

    /// `wanted` if clang has it, else the newest plain target below it.
    [[nodiscard]] std::optional<Architecture> closestTarget(Architecture wanted) const;
};

/// A clang++ in these folders that can emit PTX: the one with the highest number in its name, else the plain one.
[[nodiscard]] std::optional<Clang> findClang(const QStringList& folders);

} // namespace warpdesk
