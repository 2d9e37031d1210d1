#include "ui/editor/debug_marks.h"

#include "core/os/files.h"
#include "ui/editor/source_editor.h"
#include "ui/workspace/debugging.h"

#include <QRegularExpression>

namespace warpdesk {
namespace {

/// Each variable stands beside the last line up to the stop's that names it.
QMap<int, QString> valuesBesideLines(const SourceEditor& editor, const DebugStop& stop, int stopLine) {
    constexpr int mostLinesBack = 60;
    constexpr qsizetype longestValue = 24;
    QMap<int, QStringList> parts;
    for (const VariableRow& row : stop.variables) {
        const QString value = row.values.value(stop.place.thread % threadsPerWarp);
        const bool isStartOfBuffer = value.startsWith('&') && value.endsWith("[0]");
        if (row.line == 0 || isStartOfBuffer || value.isEmpty() || value.startsWith('<') || value.size() > longestValue)
            continue;
        const QRegularExpression word(R"((?<![\w.%$]))" + QRegularExpression::escape(row.name) + R"((?![\w$]))");
        for (int line = stopLine; line > std::max(stopLine - mostLinesBack, 0); --line) {
            if (toString(editor.lineBytes(line)).section("//", 0, 0).contains(word)) {
                parts[line].prepend(fill("%1 = %2", row.name, value));
                break;
            }
        }
    }
    QMap<int, QString> values;
    for (const auto& [line, some] : parts.asKeyValueRange())
        values.insert(line, some.join(", "));
    return values;
}

} // namespace

void followDebugging(SourceEditor& editor, Debugging& debugging) {
    const auto showBreakpoints = [&editor, &debugging] {
        QList<std::pair<int, bool>> own;
        for (const Breakpoint& breakpoint : debugging.breakpoints())
            if (breakpoint.at.file == editor.document().path())
                own.append({breakpoint.at.line, !breakpoint.condition.isEmpty()});
        editor.showBreakpoints(own);
    };
    const auto showStop = [&editor, &debugging] {
        const CodeLine& at = debugging.stopLine();
        const int line =
            !at.file.isEmpty() && fileIdentity(at.file) == fileIdentity(editor.document().path()) ? at.line : 0;
        editor.showStop(line, line > 0 && debugging.stop() != nullptr && !debugging.isStale()
                                  ? valuesBesideLines(editor, *debugging.stop(), line)
                                  : QMap<int, QString>());
    };
    editor.enableDebugMarks();
    QObject::connect(&editor, &CodeView::breakpointClicked, &debugging,
                     [&editor, &debugging](int line) { debugging.changeBreakpoint({editor.document().path(), line}); });
    QObject::connect(&editor, &CodeView::contentChanged, &debugging, [&editor, &debugging] {
        if (editor.isLoading())
            return;
        debugging.followEdit(editor.document().path(), editor.breakpointLines(), editor.stopLine());
        if (debugging.isStale())
            editor.showStop(editor.stopLine(), {});
    });
    QObject::connect(&debugging, &Debugging::breakpointsChanged, &editor, showBreakpoints);
    QObject::connect(&debugging, &Debugging::stopChanged, &editor, showStop);
    QObject::connect(&editor, &CodeView::loaded, &editor, showBreakpoints);
    QObject::connect(&editor, &CodeView::loaded, &editor, showStop);
    showBreakpoints();
    showStop();
}

} // namespace warpdesk
