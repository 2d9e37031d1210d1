#pragma once

#include "core/emulator/checks/finding_log.h"
#include "core/ptx/module.h"

namespace warpdesk::emulator {

/// Joins the findings that differ only in being copies of one source line, as those of an unrolled loop do, and adds
/// their counts. The first stands for them all. PTX without ".loc" keeps each of its own lines.
[[nodiscard]] QList<LoggedFinding> joinBySourceLine(const QList<LoggedFinding>& findings, const ptx::Module& module);

} // namespace warpdesk::emulator
