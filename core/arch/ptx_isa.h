#pragma once

#include "core/base/version.h"

#include <QList>

namespace warpdesk {

/// One version of the PTX language. The numbers have gaps, so they are looked up, never counted.
struct PtxIsa {
    Version version;
    std::optional<Version> firstCuda;
    /// The lowest Linux driver, or its branch alone where the exact one is unknown.
    std::optional<Version> minDriver;
};

/// Oldest first.
[[nodiscard]] const QList<PtxIsa>& ptxIsas();
[[nodiscard]] std::optional<PtxIsa> findPtxIsa(const Version& version);

/// For drivers such as 535.104.05. A branch alone, such as 535, counts as its last release.
[[nodiscard]] bool isDriverAtLeast(const Version& driver, const Version& needed);

/// The newest language that this CUDA release, as a toolkit or a driver, takes.
[[nodiscard]] std::optional<PtxIsa> newestIsaOfCuda(const Version& cuda);

} // namespace warpdesk
