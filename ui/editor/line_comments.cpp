#include "ui/editor/line_comments.h"

#include "ui/editor/code_view.h"

#include <algorithm>

namespace warpdesk {

void toggleLineComments(CodeView& view) {
    if (view.isReadOnly())
        return;
    const int begin = view.send(CodeView::SCI_GETSELECTIONSTART);
    // A selection that ends at the start of a line does not hold that line.
    const int end = std::max(begin, view.send(CodeView::SCI_GETSELECTIONEND) - 1);
    QList<int> lines;
    int indent = std::numeric_limits<int>::max();
    bool areComments = true;
    for (int line = view.send(CodeView::SCI_LINEFROMPOSITION, end);
         line >= view.send(CodeView::SCI_LINEFROMPOSITION, begin); --line) {
        const QByteArray text = view.lineBytes(line + 1).trimmed();
        if (text.isEmpty())
            continue;
        lines.append(line);
        indent = std::min(indent, view.indentation(line));
        areComments = areComments && text.startsWith("//");
    }
    view.beginUndoAction();
    for (const int line : std::as_const(lines)) {
        if (areComments) {
            const int at = view.send(CodeView::SCI_GETLINEINDENTPOSITION, line);
            view.replaceBytes(at, at + (view.lineBytes(line + 1).trimmed().startsWith("// ") ? 3 : 2), {});
        } else {
            const int at = view.send(CodeView::SCI_FINDCOLUMN, line, indent);
            view.replaceBytes(at, at, "// ");
        }
    }
    view.endUndoAction();
}

} // namespace warpdesk
