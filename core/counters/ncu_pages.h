#pragma once

#include "core/base/result.h"
#include "core/counters/hardware_counters.h"

/// Readers of the pages that `ncu --csv` prints, with base units and mangled names.
namespace warpdesk {

/// Each launch's kernel, figures and roofline.
[[nodiscard]] Result<QList<HardwareCounters>> parseRawPage(const QByteArray& page);

/// Adds the instructions from the source page of one launch. `linesPage` is the same page with source lines, or empty.
void addSourcePages(const QByteArray& sassPage, const QByteArray& linesPage, HardwareCounters& counters);

} // namespace warpdesk
