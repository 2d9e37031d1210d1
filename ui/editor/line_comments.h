#pragma once

namespace warpdesk {

class CodeView;

/// Puts "// " before each line of the selection that has text, or takes it away if all have it. One step to undo.
void toggleLineComments(CodeView& view);

} // namespace warpdesk
