#pragma once

#include "ui/editor/source_editor.h"

namespace warpdesk {

/// Keeps the editor's heat map in step with the emulator's profile.
void followProfile(SourceEditor& editor, const Runner& runner);

} // namespace warpdesk
