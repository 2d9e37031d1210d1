// What a SourceEditor shows of builds and runs: findings, bands and register pressure.
#include "ui/editor/source_editor.h"

#include "core/inspect/sass/pressure.h"
#include "ui/editor/preferences.h"
#include "ui/editor/typing_aid.h"
#include "ui/theme/icons.h"
#include "ui/theme/plain_text.h"

#include <QRegularExpression>
#include <QResizeEvent>

namespace warpdesk {
namespace {

constexpr int annotationStyle = 250;

} // namespace

void SourceEditor::styleMarks() {
    const Theme& colours = theme();
    // Scintilla centres a picture by its pixels unless it is told the scale.
    send(SCI_RGBAIMAGESETSCALE, qRound(devicePixelRatioF() * 100));
    const auto defineMark = [this](const QIcon& picture, int offset) {
        markerDefine(picture.pixmap({12, 12}, devicePixelRatioF()).toImage(), FirstFreeMarker + offset);
    };
    for (const Severity severity : {Severity::Note, Severity::Warning, Severity::Error}) {
        const int offset = static_cast<int>(severity);
        defineMark(icon(severity), offset);
        indicatorDefine(severity == Severity::Note ? DotsIndicator : SquiggleIndicator, FirstFreeIndicator + offset);
        setIndicatorForegroundColor(colours.*colourOf(severity), FirstFreeIndicator + offset);
    }
    defineMark(icon("spill", &Theme::error), spillMark);
    SendScintilla(SCI_STYLESETFONT, annotationStyle, editorFont().family().toUtf8().constData());
    send(SCI_STYLESETSIZE, annotationStyle, editorFont().pointSize());
    SendScintilla(SCI_STYLESETFORE, annotationStyle, colours.error);
    SendScintilla(SCI_STYLESETBACK, annotationStyle, colours.tint(colours.error, 0.1F));
}

void SourceEditor::showDiagnostics() {
    // Marks move with the text while the user types. A stale build's line numbers would misplace them.
    if (isLoading() || workspace_.builder.isStale(workspace_.builder.target().latest))
        return;
    // This visits every line.
    if (hasErrors(diagnostics_))
        clearAnnotations();
    for (int offset = 0; offset < spillMark; ++offset) {
        markerDeleteAll(FirstFreeMarker + offset);
        send(SCI_SETINDICATORCURRENT, FirstFreeIndicator + offset);
        send(SCI_INDICATORCLEARRANGE, 0, length());
    }
    constexpr qsizetype maxMarks = 500;
    diagnostics_ = workspace_.inspection.diagnostics().mid(0, maxMarks);
    diagnostics_.removeIf(
        [this](const Diagnostic& one) { return one.line < 1 || one.line > lines() || !isThisFile(one.file); });
    for (const Diagnostic& diagnostic : std::as_const(diagnostics_)) {
        markerAdd(diagnostic.line - 1, FirstFreeMarker + static_cast<int>(diagnostic.severity));
        underline(diagnostic);
    }
    annotateErrors();
}

void SourceEditor::annotateErrors() {
    constexpr int leastColumns = 30;
    const int margins = send(SCI_POINTXFROMPOSITION) + send(SCI_GETXOFFSET);
    const int columns = (viewport()->width() - margins) / QFontMetrics(editorFont()).horizontalAdvance('0');
    QSet<int> done;
    for (const Diagnostic& diagnostic : std::as_const(diagnostics_)) {
        if (diagnostic.severity != Severity::Error || done.contains(diagnostic.line))
            continue;
        done.insert(diagnostic.line);
        // The heat map may yet widen the margins.
        const int room = std::max(leastColumns, columns - indentation(diagnostic.line - 1) - 4);
        annotate(diagnostic.line - 1, shortened(diagnostic.headline(), room), annotationStyle);
    }
}

void SourceEditor::resizeEvent(QResizeEvent* event) {
    CodeView::resizeEvent(event);
    if (event->size().width() != event->oldSize().width() &&
        !workspace_.builder.isStale(workspace_.builder.target().latest))
        annotateErrors();
}

void SourceEditor::underline(const Diagnostic& diagnostic) {
    // The compilers give no column, but most messages quote the name at fault.
    static const QRegularExpression quoted(R"(["']([\w%$.]+)["'])");
    const QString name = quoted.match(diagnostic.message).captured(1);
    const QRegularExpression word(R"((?<![\w%$]))" + QRegularExpression::escape(name) + R"((?![\w$]))");
    const auto found = word.match(QString::fromLatin1(lineBytes(diagnostic.line)));
    const int indent = send(SCI_GETLINEINDENTPOSITION, diagnostic.line - 1);
    send(SCI_SETINDICATORCURRENT, FirstFreeIndicator + static_cast<int>(diagnostic.severity));
    if (!name.isEmpty() && found.hasMatch())
        send(SCI_INDICATORFILLRANGE, send(SCI_POSITIONFROMLINE, diagnostic.line - 1) + found.capturedStart(),
             found.capturedLength());
    else
        send(SCI_INDICATORFILLRANGE, indent, send(SCI_GETLINEENDPOSITION, diagnostic.line - 1) - indent);
}

void SourceEditor::showBands() {
    const Snapshot shown = workspace_.builder.target().withPtx;
    if (workspace_.builder.isStale(shown))
        return;
    if (!shown || document_.language() != Language::Cuda) {
        setBands(nullptr);
        return;
    }
    setBands([shown, file = pathIn(*shown.build)](int line) {
        return shown.sources->hasCodeFor({file, line}) ? std::optional(line) : std::nullopt;
    });
}

void SourceEditor::showPressure() {
    const auto sass = workspace_.inspection.sass();
    const SassFunction* function = workspace_.inspection.selectedSass();
    const bool isUsable = function != nullptr && !workspace_.builder.isStale(sass->of);
    markerDeleteAll(FirstFreeMarker + spillMark);

    QHash<int, Gauge> gauges;
    if (isUsable) {
        const Kernel* kernel = workspace_.inspection.kernelIn(sass->of);
        const QString file = pathIn(*sass->of.build);
        const auto most = static_cast<float>(std::max(1, kernel->resources.value_or(Resources()).registers));
        const QMap<int, int> peaks = peakRegistersByLine(*function, file);
        for (const auto& [line, peak] : peaks.asKeyValueRange())
            gauges.insert(line, {peak, std::min(1.0F, static_cast<float>(peak) / most)});
        for (const int index : sass->spillLines.value(kernel->name))
            if (const auto own = firstOwnLine(function->lines[index].origin, {file});
                own && !std::exchange(gauges[own->line].isAlarming, true))
                markerAdd(own->line - 1, FirstFreeMarker + spillMark);
    }
    // The margin keeps its width while it is empty, so that the text does not jump sideways while typing.
    if (!gauges.isEmpty() || marginWidth(GaugeMargin) > 0)
        setGauges([gauges](int line) { return gauges.contains(line) ? std::optional(gauges[line]) : std::nullopt; });
}

QList<int> SourceEditor::linesWith(int marker) const {
    QList<int> found;
    for (int line = markerFindNext(0, 1U << marker); line >= 0; line = markerFindNext(line + 1, 1U << marker))
        found.append(line + 1);
    return found;
}

QList<int> SourceEditor::linesMarked(Severity severity) const {
    return linesWith(FirstFreeMarker + static_cast<int>(severity));
}

QList<int> SourceEditor::spillLines() const {
    return linesWith(FirstFreeMarker + spillMark);
}

QString SourceEditor::helpAt(int position) const {
    const int line = send(SCI_LINEFROMPOSITION, position) + 1;
    QString help;
    for (const Diagnostic& diagnostic : diagnostics_)
        if (diagnostic.line == line)
            help += plainToolTip(fill("%1: %2", diagnostic.severity, diagnostic.text()));
    const QString word = bytes(send(SCI_WORDSTARTPOSITION, position, true), send(SCI_WORDENDPOSITION, position, true));
    if (const auto builtIn = builtInHelp(document_.language(), word))
        help += toHtml(*builtIn);
    return help + CodeView::helpAt(position);
}

} // namespace warpdesk
