#pragma once

#include "core/workflow/run.h"

#include <QJsonObject>

namespace warpdesk {

/// "12.3 µs", "4.56 ms" or "1.20 s": three digits, for times that `duration` would round to nothing.
[[nodiscard]] QString preciseDuration(double seconds);

/// The `timing` of `run --json`.
[[nodiscard]] QJsonObject timingJson(const Timing& timing);
/// The fields of `run --json` for one run, without its diagnostics.
[[nodiscard]] QJsonObject runJson(const Run& run);

} // namespace warpdesk
