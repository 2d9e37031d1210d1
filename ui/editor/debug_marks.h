#pragma once

namespace warpdesk {

class Debugging;
class SourceEditor;

/// From now on the editor shows and sets the breakpoints of its file, and shows the stop with its values.
void followDebugging(SourceEditor& editor, Debugging& debugging);

} // namespace warpdesk
