#pragma once

#include "core/inspect/flow/arrows.h"
#include "ui/editor/syntax.h"
#include "ui/workspace/latest_job.h"

#include <Qsci/qsciscintilla.h>

#include <functional>
#include <optional>

class QLabel;

namespace warpdesk {

class Inspection;

/// One line's part of some total, such as the instructions that a run executed.
struct LineHeat {
    double fraction = 0; ///< From 0 to 1; decides the colour.
    QString label;       ///< A few characters.
    QString tip;         ///< Plain text.
};

/// What every pane of code has: the theme, highlighting, help on hover, and the marks that link the panes.
/// It is read-only unless a subclass says otherwise. Lines count from 1, and text is bytes.
class CodeView : public QsciScintilla {
    Q_OBJECT
public:
    /// A larger text is loaded on another thread, and no keystroke may cause all of it to be read.
    static constexpr int largeBytes = 256 << 10;

    /// The live registers of a line, as a number and a bar in the margin.
    struct Gauge {
        int value = 0;
        float share = 0;
        bool isAlarming = false;
    };
    // These two are asked for visible lines only, so a million lines cost no more than a hundred.
    using BandOf = std::function<std::optional<int>(int line)>;
    using GaugeOf = std::function<std::optional<Gauge>(int line)>;

    explicit CodeView(Syntax syntax);

    [[nodiscard]] Syntax syntax() const { return syntax_; }
    void setSyntax(Syntax syntax);
    /// Keeps the scroll position. A large text is taken in on another thread, and `loaded` comes later.
    void setContent(const QByteArray& text);
    /// Keeps the scroll position only if `subject`, which names the file and the function, is that of the last call.
    void showListing(const QString& subject, const QByteArray& text);
    [[nodiscard]] QByteArray content() const;
    [[nodiscard]] QByteArray bytes(int begin, int end) const;
    [[nodiscard]] QByteArray lineBytes(int line) const;
    void replaceBytes(int begin, int end, const QByteArray& replacement);
    [[nodiscard]] bool isLoading() const { return isLoading_; }

    /// Lines with the same number get a mark of the same colour, or a stripe if the preferences say so.
    void setBands(BandOf bandOf);
    /// For a line in sight.
    [[nodiscard]] bool hasBand(int line) const { return bandAt(line).has_value(); }
    /// By line, the names that the text has shortened. They show on hover.
    void setWholeNames(const QMap<int, QString>& names) { wholeNames_ = names; }
    /// Null hides the gauges.
    void setGauges(GaugeOf gaugeOf);
    /// Shows a heat map in the margin; an empty one hides it. After an edit it moves with the lines and turns grey.
    void showHeat(const QMap<int, LineHeat>& byLine, const QString& caption = {}, const QString& meaning = {});
    [[nodiscard]] const QMap<int, LineHeat>& heat() const { return heat_; }
    /// Null hides that margin.
    void setSchedules(const std::function<QString(int line)>& scheduleOf);
    /// Arrows between lines, already in their lanes.
    void setBranches(const QList<Arrow>& branches);
    [[nodiscard]] const QList<Arrow>& branches() const { return branches_; }
    /// Arrows from the cursor to these lines.
    void showAwaited(const QList<int>& lines);
    [[nodiscard]] const QList<int>& awaited() const { return awaited_; }
    /// From now on marks, and scrolls to, the lines that belong to the cursor of another pane. They are in order.
    void followFocus(const Inspection& inspection, std::function<QList<int>()> linesInFocus);
    /// For when `linesInFocus` has a new answer, although the focus and the text are the same.
    void markFocus();
    [[nodiscard]] const QList<int>& linkedLines() const { return linked_; }
    /// Lights up what a search found, in order.
    void setMatches(const QList<ptx::Span>& matches);

    /// Gives it a margin in which a click asks for a breakpoint.
    void enableDebugMarks();
    /// Marks move with their lines, and `breakpointLines` has them in this order.
    void showBreakpoints(const QList<std::pair<int, bool>>& linesAndConditions);
    [[nodiscard]] QList<int> breakpointLines() const;
    /// 0 for none. The values stand after the ends of their lines.
    void showStop(int line, const QMap<int, QString>& valuesByLine);
    [[nodiscard]] int stopLine() const;
    [[nodiscard]] const QMap<int, QString>& lineValues() const { return lineValues_; }

    [[nodiscard]] int cursorLine() const;
    void goToLine(int line);
    /// The hover text at a byte offset, as HTML; empty where there is none.
    [[nodiscard]] virtual QString helpAt(int position) const;

    /// Takes the theme and the preferences. A subclass that extends this calls it at the end of its constructor.
    virtual void restyle();

    template <typename First = int, typename Second = int>
    int send(unsigned message, First first = 0, Second second = 0) const { // NOLINT(modernize-use-nodiscard)
        return static_cast<int>(SendScintilla(message, static_cast<unsigned long>(first), static_cast<long>(second)));
    }

Q_SIGNALS:
    void cursorLineChanged(int line);
    void breakpointClicked(int line);
    void loaded();
    /// After a load or an edit. QScintilla's own textChanged does not come for large texts.
    void contentChanged();
    /// The cursor is at the place that was clicked. Add the entries that apply there; the clipboard's follow.
    void contextMenuOpening(QMenu& menu);

protected:
    enum Margin { NumberMargin, SymbolMargin, GaugeMargin, HeatMargin, ScheduleMargin, ArrowMargin, FoldMargin };
    /// Scintilla's markers. A subclass has those from FirstFreeMarker to 19.
    enum Marker {
        FirstBandMarker = 0,
        LinkedMarker = 6,
        FirstFreeMarker,
        BreakpointMarker = 20,
        ConditionMarker,
        StopArrowMarker,
        StopLineMarker
    };
    enum Indicator { UsesIndicator = 8, MatchIndicator, FirstFreeIndicator };

    /// What a margin shows beside one line.
    struct Cell {
        QString label;
        float share = 1; ///< Of the margin's width, for the bar behind the label.
        QColor bar;
        QColor pen;
        QString tip; ///< Plain text.
    };
    using CellOf = std::function<std::optional<Cell>(int line)>;

    /// A margin of numbers.
    struct Column {
        CellOf cellOf; ///< Null hides the margin.
        QString widest;
        QString caption; ///< One short word, which stands above the margin.
        QString meaning; ///< The caption's tooltip.
    };

    void setColumn(Margin margin, const Column& column);
    void ageHeat(int firstLine, int addedLines);
    /// Leaves the colours that are on show, which move with their lines as the user types.
    void freezeBands() { bandOf_ = nullptr; }

    void changeEvent(QEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    bool viewportEvent(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    [[nodiscard]] std::pair<int, int> visibleLines() const;
    [[nodiscard]] std::optional<Cell> cellAt(QPoint point) const;
    [[nodiscard]] int leftOf(Margin margin) const;
    [[nodiscard]] std::optional<int> bandAt(int line) const;
    [[nodiscard]] int topOf(int line) const;
    void paintColumns(QPainter& painter) const;
    void paintArrows(QPainter& painter) const;
    void paintBandMarks(QPainter& painter) const;
    void styleDebugMarks();
    void paintLineValues(QPainter& painter) const;
    void revealLinkedLines();
    void colourMatches();
    [[nodiscard]] std::pair<QByteArray, int> wordAt(int position) const;
    /// Null for an empty one.
    void adopt(void* document);
    void finishLoading();
    void refreshViewport();
    void colourViewport();
    void followLabel(int position);
    void fitMargins();

    Syntax syntax_;
    bool isLoading_ = false;
    int scrollAfterLoad_ = 0;
    int cursorAfterLoad_ = 0;
    bool wasReadOnly_ = true;
    BandOf bandOf_;
    QMap<int, QString> wholeNames_;
    QMap<int, LineHeat> heat_;
    bool isHeatStale_ = false;
    QList<Arrow> branches_;
    QList<int> awaited_;
    QMap<Margin, Column> columns_;
    QMap<Margin, QLabel*> captions_;
    std::function<QList<int>()> linesInFocus_;
    QString subject_;
    bool isNewSubject_ = false;
    QList<ptx::Span> matches_;
    QList<int> linked_;
    QList<int> breakpointHandles_;
    QList<int> stopHandles_;
    QMap<int, QString> lineValues_;
    int cursorLine_ = 0;
    QByteArray litRegister_;
    LatestJob loader_;
};

} // namespace warpdesk
