#include "ui/editor/source_editor.h"

#include "core/inspect/pressure.h"
#include "core/ptx/edit.h"
#include "ui/editor/call_help.h"
#include "ui/editor/edit_tracker.h"
#include "ui/editor/preferences.h"
#include "ui/editor/typing_aid.h"
#include "ui/theme/icons.h"
#include "ui/theme/plain_text.h"

#include <QDir>
#include <QRegularExpression>
#include <QScopedValueRollback>

namespace warpdesk {
namespace {

// Offsets from the first free marker and indicator; those before Spill are the Severity values.
constexpr int spillMark = 3;
constexpr int annotationStyle = 250;

Syntax syntaxOf(const Document& document) {
    return document.language() == Language::Ptx ? Syntax::Ptx : Syntax::Cuda;
}

} // namespace

SourceEditor::SourceEditor(Document& document, Workspace& workspace)
    : CodeView(syntaxOf(document)), document_(document), workspace_(workspace), edits_(new EditTracker(*this)) {
    setAccessibleName(document.name());
    new TypingAid(*this, document);
    setReadOnly(false);
    setMarginLineNumbers(NumberMargin, true);
    setMarginWidth(SymbolMargin, 14);
    setMarginMarkerMask(SymbolMargin, 1 << LinkedEdgeMarker | 0xF << FirstFreeMarker);
    setAutoIndent(true);
    setIndentationsUseTabs(document.text().left(1 << 16).contains("\n\t"));
    setBackspaceUnindents(true);
    setAnnotationDisplay(AnnotationIndented);
    setEolMode(ptx::lineEndOf(document.text()) == "\r\n" ? EolWindows : EolUnix);
    SourceEditor::restyle();

    connect(this, &CodeView::loaded, this, [this] {
        send(SCI_SETUNDOCOLLECTION, true);
        // A bracket that was just typed has no partner, and the search for one goes on to the end of the text.
        setBraceMatching(length() <= largeBytes ? SloppyBraceMatch : NoBraceMatch);
        // A line that was asked for during the load goes first.
        if (cursorLine() == 1)
            takePlace();
        showDiagnostics();
        showBands();
    });
    const auto reportPlace = [this] {
        if (!isLoading())
            document_.setPlace(place());
    };
    connect(edits_, &EditTracker::edited, this, [this, reportPlace](const EditTracker::Edit& edit) {
        // Scintilla moves the cursor after this, and tells of that only when it paints.
        QMetaObject::invokeMethod(this, reportPlace, Qt::QueuedConnection);
        freezeBands();
        ageHeat(edit.firstMovedLine, edit.addedLines);
        if (!isReplacing_)
            document_.edit(edit.position, edit.removedBytes, edit.inserted);
        Q_EMIT contentChanged();
    });
    connect(this, &QsciScintillaBase::SCN_UPDATEUI, this, reportPlace);
    connect(&document, &Document::placeChanged, this, &SourceEditor::takePlace);
    connect(this, &CodeView::cursorLineChanged, this, &SourceEditor::publishFocus);
    connect(&document, &Document::textReplaced, this, &SourceEditor::takeReplacedText);
    connect(&document, &Document::pathChanged, this, [this] {
        setAccessibleName(document_.name());
        setSyntax(syntaxOf(document_));
    });
    for (const auto signal : {&Inspection::changed, &Inspection::sassChanged}) {
        connect(&workspace.inspection, signal, this, &SourceEditor::showDiagnostics);
        connect(&workspace.inspection, signal, this, &SourceEditor::showPressure);
    }
    connect(&workspace.inspection, &Inspection::changed, this, &SourceEditor::showBands);
    connect(&workspace.documents, &Documents::currentChanged, this, &SourceEditor::publishFocus);
    // The first build gives meaning to a cursor that has not moved. Later ones leave the kernel and the scrolling
    // alone.
    connect(&workspace.builder, &Builder::changed, this, [this] {
        if (workspace_.inspection.focus().from == Focus::Pane::None)
            publishFocus();
    });
    followFocus(workspace.inspection, [this] { return linesInFocus(); });
    setContent(document.text());
}

void SourceEditor::restyle() {
    CodeView::restyle();
    const Theme& colours = theme();
    setFolding(document_.language() == Language::Ptx ? NoFoldStyle : PlainFoldStyle, FoldMargin);
    setWhitespaceVisibility(editorPreferences().showsWhitespace ? WsVisible : WsInvisible);
    setWhitespaceForegroundColor(colours.tint(colours.dimText, 0.5F));
    setFoldMarginColors(colours.base, colours.base);
    for (const int marker : {SC_MARKNUM_FOLDER, SC_MARKNUM_FOLDEROPEN}) {
        send(SCI_MARKERDEFINE, marker, marker == SC_MARKNUM_FOLDER ? SC_MARK_ARROW : SC_MARK_ARROWDOWN);
        SendScintilla(SCI_MARKERSETFORE, static_cast<unsigned long>(marker), colours.base);
        SendScintilla(SCI_MARKERSETBACK, static_cast<unsigned long>(marker), colours.tint(colours.dimText, 0.6F));
    }
    setMatchedBraceBackgroundColor(colours.selection);
    setMatchedBraceForegroundColor(colours.text);
    setUnmatchedBraceBackgroundColor(colours.base);
    setUnmatchedBraceForegroundColor(colours.error);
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
    SendScintilla(SCI_STYLESETFORE, annotationStyle, colours.error);
    SendScintilla(SCI_STYLESETBACK, annotationStyle, colours.tint(colours.error, 0.1F));
}

void SourceEditor::takeReplacedText() {
    if (isLoading()) {
        setContent(document_.text());
        return;
    }
    // Only what differs is replaced, so that the cursor and the marks stay with their lines.
    const QScopedValueRollback replacing(isReplacing_, true);
    const QByteArray old = content();
    const QByteArray text = document_.text();
    const auto head = static_cast<int>(std::ranges::mismatch(old, text).in1 - old.begin());
    const auto tail = static_cast<int>(
        std::mismatch(old.rbegin(), old.rend() - head, text.rbegin(), text.rend() - head).first - old.rbegin());
    const int cursor = send(SCI_GETCURRENTPOS);
    const int top = firstVisibleLine();
    replaceBytes(head, length() - tail, text.sliced(head, text.size() - head - tail));
    edits_->report();
    if (cursor > head && cursor < old.size() - tail) {
        send(SCI_GOTOPOS, cursor);
        setFirstVisibleLine(top);
    }
    document_.setPlace(place());
}

Document::Place SourceEditor::place() const {
    return {cursorLine(), send(SCI_GETCURRENTPOS) - send(SCI_POSITIONFROMLINE, cursorLine() - 1),
            send(SCI_DOCLINEFROMVISIBLE, firstVisibleLine()) + 1};
}

void SourceEditor::takePlace() {
    const Document::Place wanted = document_.place();
    if (isLoading() || wanted == place())
        return;
    const int line = std::clamp(wanted.line, 1, lines()) - 1;
    const int start = send(SCI_POSITIONFROMLINE, line);
    send(SCI_SETEMPTYSELECTION, start + std::clamp(wanted.column, 0, send(SCI_GETLINEENDPOSITION, line) - start));
    send(SCI_CHOOSECARETX);
    setFirstVisibleLine(send(SCI_VISIBLEFROMDOCLINE, std::max(wanted.topLine, 1) - 1));
}

void SourceEditor::showHeat(const QMap<int, LineHeat>& byLine) {
    heat_ = byLine;
    isHeatStale_ = false;
    QString widest;
    for (const LineHeat& one : byLine)
        widest = one.label.size() > widest.size() ? one.label : widest;
    const CellOf cellOf = [this](int line) -> std::optional<Cell> {
        const auto found = heat_.constFind(line);
        if (found == heat_.cend())
            return std::nullopt;
        const Theme& colours = theme();
        const auto fraction = static_cast<float>(std::clamp(found->fraction, 0.0, 1.0));
        // From amber to red.
        const QColor colour = isHeatStale_ ? colours.dimText : QColor::fromHsvF(0.12F * (1 - fraction), 0.9F, 0.95F);
        return Cell{found->label, 1, colours.tint(colour, 0.12F + (0.5F * fraction)), colours.text,
                    isHeatStale_ ? found->tip + "\nStale: from before an edit." : found->tip};
    };
    setCells(HeatMargin, byLine.isEmpty() ? nullptr : cellOf, widest);
}

void SourceEditor::ageHeat(int firstLine, int addedLines) {
    if (heat_.isEmpty())
        return;
    QMap<int, LineHeat> moved;
    for (const auto& [line, one] : heat_.asKeyValueRange())
        if (line < firstLine || line + addedLines >= firstLine)
            moved.insert(line < firstLine ? line : line + addedLines, one);
    heat_ = moved;
    if (!std::exchange(isHeatStale_, true))
        viewport()->update();
}

bool SourceEditor::isThisFile(const QString& path) const {
    return path == document_.path() || fileIdentity(path) == fileIdentity(document_.path());
}

QString SourceEditor::pathIn(const Build& build) const {
    const auto known = std::ranges::find_if(build.sources, [this](const QString& path) { return isThisFile(path); });
    return QDir::cleanPath(known != build.sources.end() ? *known : document_.path());
}

void SourceEditor::showDiagnostics() {
    // Marks move with the text while the user types; line numbers from before would put them wrong.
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
        if (diagnostic.severity == Severity::Error && annotation(diagnostic.line - 1).isEmpty())
            annotate(diagnostic.line - 1, diagnostic.message.left(200), annotationStyle);
    }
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
    // The margin keeps its width while it is empty, so that the text does not jump with each key.
    if (!gauges.isEmpty() || marginWidth(GaugeMargin) > 0)
        setGauges([gauges](int line) { return gauges.contains(line) ? std::optional(gauges[line]) : std::nullopt; });
}

void SourceEditor::publishFocus() {
    const Snapshot shown = workspace_.builder.target().withPtx;
    if (workspace_.documents.current() != &document_)
        return;
    if (!shown) {
        workspace_.inspection.setFocus({});
        return;
    }
    const SourceLine here{pathIn(*shown.build), cursorLine()};
    workspace_.inspection.setFocus(
        {Focus::Pane::Source, here, document_.language() == Language::Ptx ? shown->ptxLines.editedLine(here.line) : 0});
}

QList<int> SourceEditor::linesInFocus() const {
    const Focus& focus = workspace_.inspection.focus();
    const bool isHere = focus.from != Focus::Pane::Source && focus.source && isThisFile(focus.source->file);
    return isHere ? QList{focus.source->line} : QList<int>();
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
            help += plainToolTip(fill("%1: %2 %3", diagnostic.severity, diagnostic.message, diagnostic.hint));
    const QString word = bytes(send(SCI_WORDSTARTPOSITION, position, true), send(SCI_WORDENDPOSITION, position, true));
    if (const auto builtIn = builtInHelp(document_.language(), word))
        help += toHtml(*builtIn);
    return help + CodeView::helpAt(position);
}

} // namespace warpdesk
