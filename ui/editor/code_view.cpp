#include "ui/editor/code_view.h"

#include "core/base/format.h"
#include "core/inspect/sass/reference.h"
#include "ui/editor/cuda_lexer.h"
#include "ui/editor/preferences.h"
#include "ui/editor/python_lexer.h"
#include "ui/theme/plain_text.h"
#include "ui/theme/theme.h"
#include "ui/workspace/assign_if_changed.h"
#include "ui/workspace/inspection.h"

#include <QAccessible>
#include <QClipboard>
#include <QGuiApplication>
#include <QHelpEvent>
#include <QMenu>
#include <QMimeData>
#include <QTimer>
#include <QToolTip>
#include <QUrl>
#include <Qsci/qscicommandset.h>

#include <algorithm>

/// Scintilla's interface, whose header QScintilla does not install: a document that another thread may fill.
/// It must have this name and linkage, or the compiler may assume that nothing implements it.
class ILoader {
public:
    virtual int release() = 0;
    virtual int addData(const char* data, std::ptrdiff_t length) = 0;
    virtual void* convertToDocument() = 0;

protected:
    ~ILoader() = default;
};

namespace warpdesk {

namespace {

using OwnedLoader = std::unique_ptr<ILoader, void (*)(ILoader*)>;

} // namespace

CodeView::CodeView(Syntax syntax) : syntax_(syntax) {
    setUtf8(true);
    setReadOnly(true);
    setFrameShape(QFrame::NoFrame);
    setScrollWidth(1);
    setScrollWidthTracking(true);
    setMarginLineNumbers(NumberMargin, false);
    setMarginWidth(NumberMargin, 0);
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    // The band marks are drawn here.
    send(SCI_SETMARGINLEFT, 0, 8);
    // A caret that blinks would keep an idle program awake.
    send(SCI_SETCARETPERIOD, 0);
    setCaretWidth(2);
    setMargins(FoldMargin + 1);
    for (const Margin margin : {GaugeMargin, HeatMargin, ScheduleMargin, ArrowMargin}) {
        setMarginType(margin, SymbolMarginColor);
        setMarginMarkerMask(margin, 0);
    }
    setMarginWidth(SymbolMargin, 0);
    setMarginMarkerMask(SymbolMargin, 0);
    markerDefine(Background, LinkedMarker);
    indicatorDefine(RoundBoxIndicator, UsesIndicator);
    indicatorDefine(FullBoxIndicator, MatchIndicator);
    setIndicatorDrawUnder(true, MatchIndicator);
    send(SCI_SETUNDOCOLLECTION, false);
    // Scintilla would take these keys before the menus see them.
    for (const auto command :
         {QsciCommand::ZoomIn, QsciCommand::ZoomOut, QsciCommand::WordPartLeft, QsciCommand::WordPartLeftExtend,
          QsciCommand::LineCut, QsciCommand::LineDelete, QsciCommand::SelectionDuplicate})
        standardCommands()->find(command)->setKey(0);

    connect(this, &CodeView::contentChanged, this, &CodeView::fitMargins);
    connect(this, &QsciScintillaBase::SCN_STYLENEEDED, this, &CodeView::colourViewport);
    connect(this, &QsciScintillaBase::SCN_UPDATEUI, this, &CodeView::refreshViewport);
    connect(this, &QsciScintillaBase::SCN_HOTSPOTRELEASECLICK, this, [this](int position, int modifiers) {
        if (isReadOnly() || (modifiers & SCMOD_CTRL) != 0)
            QTimer::singleShot(0, this, [this, position] { followLabel(position); });
    });
    CodeView::restyle();
}

void CodeView::setSyntax(Syntax syntax) {
    if (assignIfChanged(syntax_, syntax))
        restyle();
}

void CodeView::restyle() {
    styleDebugMarks();
    const Theme& colours = theme();
    const std::unique_ptr<QsciLexer> old(lexer());
    if (syntax_ == Syntax::Python)
        setLexer(new PythonLexer(this));
    else
        setLexer(syntax_ == Syntax::Cuda ? new CudaLexer(this) : nullptr);
    if (lexer() == nullptr) {
        setFont(editorFont());
        SendScintilla(SCI_STYLESETFORE, STYLE_DEFAULT, colours.text);
        setPaper(colours.base);
        send(SCI_STYLECLEARALL);
        for (const auto& [style, colour] : assemblyColours())
            SendScintilla(SCI_STYLESETFORE, static_cast<unsigned long>(style), colour);
        send(SCI_STYLESETHOTSPOT, AssemblyStyle::Label, true);
    }
    setMarginsFont(editorFont());
    setMarginsBackgroundColor(colours.base);
    setMarginsForegroundColor(colours.tint(colours.dimText, 0.8F));
    setExtraDescent(QFontMetrics(editorFont()).height() / 8);
    for (const Margin margin : {GaugeMargin, HeatMargin, ScheduleMargin, ArrowMargin})
        setMarginBackgroundColor(margin, colours.base);
    setTabWidth(editorPreferences().tabWidth);
    setCaretForegroundColor(colours.text);
    setSelectionBackgroundColor(colours.selection);
    resetSelectionForegroundColor();
    setCaretLineVisible(true);
    setCaretLineBackgroundColor(colours.tint(colours.accent, 0.08F));
    for (int marker = FirstBandMarker; const QColor& band : colours.bands) {
        markerDefine(editorPreferences().showsStripes ? Background : Invisible, marker);
        setMarkerBackgroundColor(band, marker++);
    }
    setMarkerBackgroundColor(colours.tint(colours.accent, colours.isDark ? 0.22F : 0.16F), LinkedMarker);
    setIndicatorForegroundColor(colours.warning, UsesIndicator);
    send(SCI_INDICSETALPHA, UsesIndicator, 70);
    setIndicatorForegroundColor(colours.good, MatchIndicator);
    send(SCI_INDICSETALPHA, MatchIndicator, 70);
    fitMargins();
}

void CodeView::setContent(const QByteArray& text) {
    if (!isLoading()) {
        scrollAfterLoad_ = firstVisibleLine();
        cursorAfterLoad_ = cursorLine();
        wasReadOnly_ = isReadOnly();
    }
    isLoading_ = true;
    loader_.stop();
    linked_.clear();
    matches_.clear();
    // On every change notification QScintilla counts the characters from the start of the text, which is slow.
    send(SCI_SETMODEVENTMASK, 0);
    if (text.size() <= largeBytes && length() <= largeBytes) {
        setReadOnly(false);
        send(SCI_CLEARALL);
        markerDeleteAll();
        SendScintilla(SCI_APPENDTEXT, static_cast<uintptr_t>(text.size()), text.constData());
        finishLoading();
        return;
    }
    adopt(nullptr);
    setReadOnly(true);
    const auto loader = std::make_shared<OwnedLoader>(static_cast<ILoader*>(SendScintillaPtrResult(SCI_CREATELOADER)),
                                                      [](ILoader* done) { done->release(); });
    loader_.start([this, loader, text](const LatestJob::Context& job) {
        (*loader)->addData(text.constData(), text.size());
        job.deliver([this, loader] {
            adopt((*loader)->convertToDocument());
            loader->reset();
            restyle();
            finishLoading();
        });
    });
}

void CodeView::showListing(const QString& subject, const QByteArray& text) {
    isNewSubject_ = assignIfChanged(subject_, subject);
    if (isNewSubject_) {
        scrollAfterLoad_ = 0;
        setFirstVisibleLine(0);
    }
    setContent(text);
}

void CodeView::adopt(void* document) {
    // Scintilla keeps these in the document, not in the view.
    QList<std::pair<unsigned, int>> settings;
    for (const auto& [get, set] :
         std::initializer_list<std::pair<unsigned, unsigned>>{{SCI_GETCODEPAGE, SCI_SETCODEPAGE},
                                                              {SCI_GETEOLMODE, SCI_SETEOLMODE},
                                                              {SCI_GETTABWIDTH, SCI_SETTABWIDTH},
                                                              {SCI_GETUSETABS, SCI_SETUSETABS},
                                                              {SCI_GETBACKSPACEUNINDENTS, SCI_SETBACKSPACEUNINDENTS},
                                                              {SCI_GETUNDOCOLLECTION, SCI_SETUNDOCOLLECTION}})
        settings.append({set, send(get)});
    SendScintilla(SCI_SETDOCPOINTER, 0UL, document);
    for (const auto& [set, value] : std::as_const(settings))
        send(set, value);
}

void CodeView::finishLoading() {
    isLoading_ = false;
    setReadOnly(wasReadOnly_);
    send(SCI_SETEMPTYSELECTION, send(SCI_POSITIONFROMLINE, std::min(cursorAfterLoad_, lines()) - 1));
    setFirstVisibleLine(scrollAfterLoad_);
    cursorLine_ = cursorLine();
    refreshViewport();
    markFocus();
    if (isNewSubject_)
        revealLinkedLines();
    Q_EMIT contentChanged();
    Q_EMIT loaded();
}

QByteArray CodeView::bytes(int begin, int end) const {
    // Scintilla ends it with a NUL.
    QByteArray range(end - begin + 1, '\0');
    SendScintilla(SCI_GETTEXTRANGE, begin, end, range.data());
    range.chop(1);
    return range;
}

QByteArray CodeView::content() const {
    return {static_cast<const char*>(SendScintillaPtrResult(SCI_GETCHARACTERPOINTER)), length()};
}

QByteArray CodeView::lineBytes(int line) const {
    return bytes(send(SCI_POSITIONFROMLINE, line - 1), send(SCI_GETLINEENDPOSITION, line - 1));
}

void CodeView::replaceBytes(int begin, int end, const QByteArray& replacement) {
    send(SCI_SETTARGETRANGE, begin, end);
    SendScintilla(SCI_REPLACETARGET, static_cast<uintptr_t>(replacement.size()), replacement.constData());
}

int CodeView::cursorLine() const {
    return send(SCI_LINEFROMPOSITION, send(SCI_GETCURRENTPOS)) + 1;
}

void CodeView::goToLine(int line) {
    cursorAfterLoad_ = line;
    scrollAfterLoad_ = std::max(0, line - send(SCI_LINESONSCREEN) / 3);
    const auto [first, last] = visibleLines();
    ensureLineVisible(line - 1);
    send(SCI_GOTOPOS, send(SCI_GETLINEINDENTPOSITION, std::min(line, lines()) - 1));
    if (line < first || line > last)
        setFirstVisibleLine(send(SCI_VISIBLEFROMDOCLINE, scrollAfterLoad_));
    refreshViewport();
}

std::pair<int, int> CodeView::visibleLines() const {
    const int top = firstVisibleLine();
    return {send(SCI_DOCLINEFROMVISIBLE, top) + 1,
            std::min(lines(), send(SCI_DOCLINEFROMVISIBLE, top + send(SCI_LINESONSCREEN)) + 1)};
}

void CodeView::setBands(BandOf bandOf) {
    bandOf_ = std::move(bandOf);
    for (int marker = FirstBandMarker; marker < LinkedMarker; ++marker)
        markerDeleteAll(marker);
    refreshViewport();
}

void CodeView::followFocus(const Inspection& inspection, std::function<QList<int>()> linesInFocus) {
    linesInFocus_ = std::move(linesInFocus);
    connect(&inspection, &Inspection::focusChanged, this, [this] {
        markFocus();
        revealLinkedLines();
    });
}

void CodeView::markFocus() {
    const QList<int> lines = linesInFocus_ ? linesInFocus_() : QList<int>();
    // Qt 6.4's == hands memcmp a null pointer for an empty list.
    if (std::ranges::equal(std::exchange(linked_, lines), lines))
        return;
    markerDeleteAll(LinkedMarker);
    refreshViewport();
}

void CodeView::setMatches(const QList<ptx::Span>& matches) {
    matches_ = matches;
    send(SCI_SETINDICATORCURRENT, MatchIndicator);
    send(SCI_INDICATORCLEARRANGE, 0, length());
    colourMatches();
}

void CodeView::colourMatches() {
    const auto [first, last] = visibleLines();
    const int end = send(SCI_GETLINEENDPOSITION, last - 1);
    constexpr int mostInSight = 2000;
    auto match =
        std::ranges::lower_bound(std::as_const(matches_), send(SCI_POSITIONFROMLINE, first - 1), {}, &ptx::Span::end);
    send(SCI_SETINDICATORCURRENT, MatchIndicator);
    for (int count = 0; match != matches_.cend() && match->begin <= end && count < mostInSight; ++match, ++count)
        send(SCI_INDICATORFILLRANGE, match->begin, match->size());
}

void CodeView::revealLinkedLines() {
    const std::pair inSight = visibleLines();
    if (!linked_.isEmpty() &&
        std::ranges::none_of(linked_, [&](int line) { return line >= inSight.first && line < inSight.second; }))
        setFirstVisibleLine(send(SCI_VISIBLEFROMDOCLINE, std::max(0, linked_.first() - send(SCI_LINESONSCREEN) / 3)));
}

void CodeView::refreshViewport() {
    const auto [first, last] = visibleLines();
    for (int line = first; line <= last; ++line) {
        if (const auto band = bandOf_ && !hasBand(line) ? bandOf_(line) : std::nullopt)
            markerAdd(line - 1, FirstBandMarker + *band % LinkedMarker);
        if ((markersAtLine(line - 1) & 1U << LinkedMarker) == 0 && std::ranges::binary_search(linked_, line))
            markerAdd(line - 1, LinkedMarker);
    }
    colourViewport();
    colourMatches();
    if (!isLoading() && assignIfChanged(cursorLine_, cursorLine()))
        Q_EMIT cursorLineChanged(cursorLine_);
}

void CodeView::colourViewport() {
    if (lexer() != nullptr)
        return;
    // Starting some way up is enough to get the state of a block comment right.
    constexpr int linesAbove = 100;
    constexpr int maxBytes = 256 << 10;
    const auto [first, last] = visibleLines();
    const int begin = send(SCI_POSITIONFROMLINE, std::max(0, first - 1 - linesAbove));
    const int end = std::min({length(), send(SCI_GETLINEENDPOSITION, last) + 1, begin + maxBytes});
    const QByteArray cursorWord = wordAt(send(SCI_GETCURRENTPOS)).first;
    const Colouring colouring = colourAssembly(syntax_, bytes(begin, end), cursorWord);
    send(SCI_STARTSTYLING, begin);
    SendScintilla(SCI_SETSTYLINGEX, static_cast<uintptr_t>(colouring.styles.size()), colouring.styles.constData());
    // Scintilla is told that all is styled, or it would ask for a million lines on the way to the last.
    send(SCI_STARTSTYLING, length());

    send(SCI_SETINDICATORCURRENT, UsesIndicator);
    if (assignIfChanged(litRegister_, cursorWord))
        send(SCI_INDICATORCLEARRANGE, 0, length());
    for (const ptx::Span use : colouring.uses)
        send(SCI_INDICATORFILLRANGE, begin + use.begin, use.size());
}

std::pair<QByteArray, int> CodeView::wordAt(int position) const {
    constexpr int reach = 2048;
    const int line = send(SCI_LINEFROMPOSITION, position);
    const int begin = std::max(send(SCI_POSITIONFROMLINE, line), position - reach);
    const QByteArray text =
        bytes(begin, std::max(begin, std::min(send(SCI_GETLINEENDPOSITION, line), position + reach)));
    return {assemblyWordAt(text, position - begin), line + 1};
}

void CodeView::followLabel(int position) {
    const auto [label, line] = wordAt(position);
    const QByteArray definition = label + ':';
    const auto search = [&](int from, int to) {
        // Match whole names, or a click on LOOP would go to INNER_LOOP.
        send(SCI_SETSEARCHFLAGS, SCFIND_MATCHCASE | SCFIND_WORDSTART);
        send(SCI_SETTARGETRANGE, from, to);
        return static_cast<int>(
            SendScintilla(SCI_SEARCHINTARGET, static_cast<uintptr_t>(definition.size()), definition.constData()));
    };
    // Several functions may have a label of this name, so take the nearest.
    const int before = search(position, 0);
    const int after = search(position, length());
    const int found = before < 0 || (after >= 0 && after - position < position - before) ? after : before;
    if (found >= 0)
        goToLine(send(SCI_LINEFROMPOSITION, found) + 1);
}

QString CodeView::helpAt(int position) const {
    const QString word = QString::fromUtf8(wordAt(position).first);
    const auto entry = syntax_ == Syntax::Ptx    ? lookUpPtx(word)
                       : syntax_ == Syntax::Sass ? lookUpSass(word)
                                                 : std::nullopt;
    if (!entry)
        return wholeNameToolTip(wholeNames_.value(send(SCI_LINEFROMPOSITION, position) + 1));
    return fill("<p><b>%1</b>&nbsp; <i>%2</i><br>%3</p>", entry->name.toHtmlEscaped(),
                entry->requirement.toHtmlEscaped(), entry->summary.toHtmlEscaped());
}

void CodeView::changeEvent(QEvent* event) {
    QsciScintilla::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        restyle();
}

void CodeView::contextMenuEvent(QContextMenuEvent* event) {
    const int clicked = send(SCI_POSITIONFROMPOINT, event->x(), event->y());
    const bool isInSelection = clicked >= send(SCI_GETSELECTIONSTART) && clicked <= send(SCI_GETSELECTIONEND);
    if (event->reason() == QContextMenuEvent::Mouse && !isInSelection) {
        send(SCI_SETEMPTYSELECTION, clicked);
        refreshViewport();
    }
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    Q_EMIT contextMenuOpening(*menu);
    menu->addSeparator();
    if (hasSelectedText() && !isReadOnly())
        menu->addAction("Cut", this, &CodeView::cut);
    if (hasSelectedText())
        menu->addAction("Copy", this, &CodeView::copy);
    if (isReadOnly())
        menu->addAction("Copy All", this, [this] { QGuiApplication::clipboard()->setText(toString(content())); });
    else
        menu->addAction("Paste", this, &CodeView::paste)->setEnabled(send(SCI_CANPASTE) != 0);
    menu->popup(event->globalPos());
}

void CodeView::resizeEvent(QResizeEvent* event) {
    QsciScintilla::resizeEvent(event);
    refreshViewport();
}

void CodeView::wheelEvent(QWheelEvent* event) {
    // The window zooms all views together.
    if (event->modifiers().testFlag(Qt::ControlModifier))
        event->ignore();
    else
        QsciScintilla::wheelEvent(event);
}

void CodeView::dragEnterEvent(QDragEnterEvent* event) {
    // A dropped file is for the window to open; its name is not text to insert.
    if (std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile))
        event->ignore();
    else
        QsciScintilla::dragEnterEvent(event);
}

bool CodeView::viewportEvent(QEvent* event) {
    // While its accessible object exists, QScintilla counts the characters up to the cursor for each paint that follows
    // a change. Qt makes that object even with no screen reader, and makes it again on demand.
    if (event->type() == QEvent::Paint && length() > largeBytes && !QAccessible::isActive())
        if (QAccessibleInterface* unused = QAccessible::queryAccessibleInterface(this))
            QAccessible::deleteAccessibleInterface(QAccessible::uniqueId(unused));
    if (event->type() != QEvent::ToolTip)
        return QsciScintilla::viewportEvent(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const auto cell = cellAt(help->pos());
    QToolTip::showText(help->globalPos(),
                       cell ? plainToolTip(cell->tip) : helpAt(send(SCI_POSITIONFROMPOINT, help->x(), help->y())),
                       viewport());
    return true;
}

} // namespace warpdesk
