#include "ui/debug/debug_panel.h"

#include "ui/debug/debug_words.h"
#include "ui/debug/variable_table.h"
#include "ui/theme/icons.h"
#include "ui/theme/plain_text.h"
#include "ui/widgets/combo_boxes.h"
#include "ui/widgets/form_fields.h"
#include "ui/widgets/layouts.h"
#include "ui/workspace/debugging.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLineEdit>

namespace warpdesk {
namespace {

struct StepCommand {
    Motion motion;
    const char* forward;
    const char* backward;
    const char* keys; ///< With Shift, it goes back.
    const char* picture;
};

constexpr std::array stepCommands{StepCommand{Motion::Over, "Step &Over", "Step Back Over", "F10", "step-over"},
                                  StepCommand{Motion::Into, "Step &Into", "Step Back Into", "F11", "step-into"},
                                  StepCommand{Motion::Out, "Step O&ut", "Step Back Out", "Ctrl+F11", "step-out"},
                                  StepCommand{Motion::Instruction, "Step an I&nstruction", "Step Back an Instruction",
                                              "Ctrl+F10", "step-instruction"},
                                  StepCommand{Motion::ToBarrier, "Run to the Next B&arrier",
                                              "Run Back to the Last Barrier", "Ctrl+F8", "step-barrier"}};

QToolButton* makeDebugButton(QAction* action) {
    QToolButton* button = makeActionButton(action);
    button->setToolButtonStyle(Qt::ToolButtonIconOnly);
    button->setFixedWidth(button->sizeHint().height());
    return button;
}

} // namespace

DebugPanel::DebugPanel(Workspace& workspace)
    : Panel(workspace), debugging_(*workspace.debugging), place_(plainLabel()), frames_(new QComboBox),
      table_(new VariableTable(debugging_)),
      watch_(makeField("Watch expression", "Watch an expression, such as a[row * n + k]")) {
    addMoves();
    frames_->setAccessibleName("Call");
    frames_->setToolTip("The calls that the thread is in, the innermost first");
    makeCompact(*frames_);
    place_->setAccessibleName("Place of the stop");
    auto* top = new QHBoxLayout;
    top->setContentsMargins(gap, 0, gap, gap / 2);
    top->addWidget(place_, 3);
    top->addWidget(frames_, 2, Qt::AlignTop);
    auto* bottom = new QHBoxLayout;
    bottom->setContentsMargins(gap, gap / 2, gap, gap / 2);
    bottom->addWidget(watch_, 1);
    bottom->addWidget(makeActionButton(&table_->followAction()));
    auto* content = new QWidget;
    QVBoxLayout* column = stack(*content, {table_}, table_);
    column->insertLayout(0, top);
    column->addLayout(bottom);
    setContent(content);
    addAction(&table_->followAction());
    offerInMessage(proceed_);

    connect(frames_, &QComboBox::activated, this,
            [this](int index) { debugging_.changeView([index](DebugView& view) { view.frame = index; }); });
    connect(watch_, &QLineEdit::returnPressed, this, [this] {
        if (const QString text = watch_->text().trimmed(); !text.isEmpty() && !debugging_.view().watches.contains(text))
            debugging_.changeView([&](DebugView& view) { view.watches.append(text); });
        watch_->clear();
    });
    const auto refill = addPart([this] { table_->fill(); });
    connect(&debugging_, &Debugging::stopChanged, this, refill);
    connect(this, &Panel::themeChanged, this, refill);
    connect(&debugging_, &Debugging::wanted, this, &Panel::reveal);
    const auto enable = [this, &workspace] {
        proceed_->setEnabled(workspace.builder.subject() != nullptr || debugging_.isActive());
        proceed_->setIcon(icon(debugging_.isActive() ? "continue" : "debug"));
        proceed_->setText(debugging_.isActive() ? "&Continue" : "&Start Debugging");
        for (QAction* action : std::as_const(needingSession_))
            action->setEnabled(debugging_.isActive() || debugging_.stop() != nullptr);
        scheduleRefresh();
    };
    connect(&debugging_, &Debugging::stateChanged, this, enable);
    connect(&workspace.builder, &Builder::subjectChanged, this, enable);
    enable();
}

QAction* DebugPanel::addCommand(const QString& title, const QString& keys, const QString& picture,
                                const std::function<void()>& command) {
    auto* action = new QAction(icon(picture), title, this);
    action->setShortcut(QKeySequence(keys));
    action->setToolTip(fill("%1 (%2)", action->iconText(), action->shortcut().toString()));
    connect(action, &QAction::triggered, this, command);
    addAction(action);
    return action;
}

void DebugPanel::addMoves() {
    auto* buttons = new QWidget;
    auto* row = new QHBoxLayout(buttons);
    row->setContentsMargins({});
    row->setSpacing(0);
    proceed_ =
        addCommand("Start debugging, or continue", "Ctrl+Return", "continue", [this] { debugging_.proceed(false); });
    QList<QAction*> forward{proceed_};
    for (const StepCommand& one : stepCommands)
        forward.append(
            addCommand(one.forward, one.keys, one.picture, [this, one] { debugging_.step(one.motion, false); }));
    QList<QAction*> backward{
        addCommand("Continue &Backwards", "Ctrl+Shift+Return", "continue-back", [this] { debugging_.proceed(true); })};
    for (const StepCommand& one : stepCommands)
        backward.append(addCommand(one.backward, fill("Shift+%1", one.keys), fill("%1-back", one.picture),
                                   [this, one] { debugging_.step(one.motion, true); }));
    const QList<QAction*> others{
        addCommand("&Restart at the Same Place", "Ctrl+Shift+F5", "restart", [this] { debugging_.restart(); }),
        addCommand("Pause or &End Debugging", "Ctrl+Shift+F2", "stop", [this] { debugging_.pause(); })};
    needingSession_ = backward + others;
    // Time runs from left to right, with the smallest steps in the middle.
    for (const int index : {0, 5, 3, 2, 1})
        row->addWidget(makeDebugButton(backward[index]));
    row->addSpacing(gap);
    for (const int index : {1, 2, 3, 5, 0})
        row->addWidget(makeDebugButton(forward[index]));
    row->addSpacing(gap);
    for (QAction* action : others)
        row->addWidget(makeDebugButton(action));
    row->addStretch();
    addTool(buttons, 1);

    auto* wholeBlock = new QAction("Step the &Whole Block", this);
    wholeBlock->setIconText("Whole block");
    wholeBlock->setToolTip("A step ends where the block's last warp has made it too");
    wholeBlock->setCheckable(true);
    connect(wholeBlock, &QAction::toggled, &debugging_, &Debugging::setStepsWholeBlock);
    addAction(wholeBlock);
    addTool(makeActionButton(wholeBlock));
}

void DebugPanel::showPlace() {
    const DebugStop& stop = *debugging_.stop();
    QStringList calls;
    for (const DebugFrame& frame : stop.frames)
        calls.append(fill("%1  %2", shortened(frame.function, 60), codeLineWords(frame.at)));
    setEntries(*frames_, calls);
    frames_->setCurrentIndex(stop.frame);
    frames_->setVisible(!calls.isEmpty());
    QString who = debugThreadWords(stop.place, stop);
    who[0] = who[0].toUpper();
    const QString where = stop.frames.isEmpty() ? (stop.isAtEnd ? QString() : who + " is not running.") : who + '.';
    place_->setText(QStringList{where, stop.remark}.join(' ').trimmed());
}

void DebugPanel::refresh() {
    QStringList problems;
    for (const Diagnostic& problem : debugging_.problems().mid(0, 3))
        if (problem.severity != Severity::Note || problem.code == "no-variables")
            problems.append((placedMessage(problem) + ' ' + problem.hint).trimmed());
    const QString activity = debugging_.activity();
    if (debugging_.stop() == nullptr) {
        showNotice({});
        showMessage(!activity.isEmpty() ? activity + "…"
                    : !problems.isEmpty()
                        ? problems.join("\n\n")
                        : "Step through the selected kernel's launch, forwards and backwards, on the emulator.\n\n"
                          "Click beside a line's number for a breakpoint. A wrong element in Buffer and a finding in "
                          "Result lead here too.");
        return;
    }
    showMessage({});
    showPlace();
    if (!activity.isEmpty())
        place_->setText(activity + "…");
    if (debugging_.isStale())
        problems =
            QStringList{"Stale: the source or the launch has changed. Ctrl+Shift+F5 restarts at the same place."};
    showNotice(problems.join('\n'));
}

} // namespace warpdesk
