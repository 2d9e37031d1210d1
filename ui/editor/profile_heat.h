#pragma once

#include "core/counters/hardware_counters.h"
#include "ui/editor/source_editor.h"

namespace warpdesk {

/// Keeps the editor's heat map in step with the hardware counters, or else the emulator's profile.
void followProfile(SourceEditor& editor, const Workspace& workspace);

/// For a line or an instruction. Its colour goes by the most samples that any has, and its label by all of them.
[[nodiscard]] LineHeat measuredHeat(const Counters& counters, const Stalls& stalls, qint64 mostSamples,
                                    qint64 allSamples);
/// Its counts and stall reasons, as plain text.
[[nodiscard]] QString measuredTip(const Counters& counters, const Stalls& stalls);

} // namespace warpdesk
