#pragma once

#include "ui/editor/text_search.h"

#include <QPointer>
#include <QTimer>
#include <QWidget>

class QLabel;
class QLineEdit;
class QToolButton;

namespace warpdesk {

class CodeView;

/// Finds as the user types, in any code view, and replaces in one that can be edited.
class FindBar : public QWidget {
    Q_OBJECT
public:
    FindBar();

    /// Shows the bar, with the selection or the word at the cursor as what to find.
    void start(CodeView& view, bool wantsReplace);
    /// Null for none.
    void setView(CodeView* view);
    [[nodiscard]] CodeView* view() const;
    /// Selects the next match, or with -1 the one before. It wraps round.
    void step(int direction);
    void dismiss();
    /// "2 of 7", or why there are none.
    [[nodiscard]] QString status() const;

protected:
    void keyPressEvent(QKeyEvent* event) override;
    bool event(QEvent* event) override;

private:
    [[nodiscard]] Search search() const;
    [[nodiscard]] ptx::Span selection() const;
    void findMatches();
    void searchAsTyped();
    void selectMatch(qsizetype index);
    void showCount();
    void replace(bool all);

    QPointer<CodeView> view_;
    QLineEdit* pattern_;
    QLineEdit* replacement_;
    QToolButton* matchCase_;
    QToolButton* wholeWords_;
    QToolButton* regularExpression_;
    QLabel* status_;
    QWidget* replaceRow_;
    bool wantsReplace_ = false;
    Result<QList<ptx::Span>> matches_;
    bool areMatchesCurrent_ = false;
    QTimer pause_;
};

} // namespace warpdesk
