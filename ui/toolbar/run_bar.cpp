#include "ui/toolbar/run_bar.h"

#include "ui/debug/debug_panel.h"
#include "ui/run/buffer/buffer_panel.h"
#include "ui/run/launch/launch_panel.h"
#include "ui/run/profile_panel.h"
#include "ui/run/program/output_panel.h"
#include "ui/run/program/program_panel.h"
#include "ui/run/run_panel.h"
#include "ui/theme/icons.h"
#include "ui/theme/plain_text.h"
#include "ui/theme/style.h"
#include "ui/tune/counters_panel.h"
#include "ui/tune/sweep_panel.h"
#include "ui/widgets/combo_boxes.h"
#include "ui/widgets/form_fields.h"
#include "ui/widgets/layouts.h"
#include "ui/workspace/debugging.h"
#include "ui/workspace/programs.h"
#include "ui/workspace/runner.h"
#include "ui/workspace/sweeper.h"

#include <QEvent>
#include <QMenu>

namespace warpdesk {
namespace {

QAction* makeStopAll(const QList<QAction*>& stops, QObject* parent) {
    auto* all = new QAction(icon("stop", &Theme::error), "Stop", parent);
    all->setToolTip("Stop the build (Ctrl+.) and any run or sweep (Shift+F5)");
    const auto enable = [all, stops] { all->setEnabled(std::ranges::any_of(stops, &QAction::isEnabled)); };
    for (const QAction* stop : stops) {
        QObject::connect(all, &QAction::triggered, stop, &QAction::trigger);
        QObject::connect(stop, &QAction::enabledChanged, all, enable);
    }
    enable();
    return all;
}

} // namespace

RunBar::RunBar(Workspace& workspace, QMenu& menu, QAction& stopBuilding, QWidget& window)
    : workspace_(workspace), device_(new QComboBox) {
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    device_->setAccessibleName("Device");
    device_->setPlaceholderText("No device");
    makeCompact(*device_);
    device_->setMinimumContentsLength(16);
    const auto [run, stopRunning] = addCommands(menu, window);
    run_ = run;
    QToolButton* runButton = makeActionButton(run);
    Style::makePrimary(*runButton);
    runButton->setMinimumWidth(runButton->sizeHint().width() + gap);
    runButton->installEventFilter(this);
    QToolButton* debugButton = makeActionButton(&window.findChild<DebugPanel*>()->proceedAction());
    debugButton->setToolButtonStyle(Qt::ToolButtonIconOnly);
    QToolButton* stopButton = makeActionButton(makeStopAll({&stopBuilding, stopRunning}, this));
    stopButton->setToolButtonStyle(Qt::ToolButtonIconOnly);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(6);
    for (QWidget* control : std::initializer_list<QWidget*>{device_, runButton, debugButton, stopButton})
        row->addWidget(control);

    connect(device_, &QComboBox::activated, this,
            [this](int index) { workspace_.launches->selectDevice(workspace_.launches->devices().value(index)); });
    connect(workspace.launches.get(), &Launches::devicesChanged, this, &RunBar::showDevices);
    showDevices();
}

RunBar::Commands RunBar::addCommands(QMenu& menu, const QWidget& window) {
    Runner& runner = *workspace_.runner;
    Sweeper& sweeper = *workspace_.sweeper;
    Programs& programs = *workspace_.programs;
    Debugging& debugging = *workspace_.debugging;
    auto* launchForm = window.findChild<LaunchPanel*>();
    auto* results = window.findChild<RunPanel*>();
    auto* sweeps = window.findChild<SweepPanel*>();
    auto* counters = window.findChild<CountersPanel*>();
    QAction* run = menu.addAction(icon("run", &Theme::base), "&Run");
    run->setShortcut(QKeySequence("F5"));
    run->setIconVisibleInMenu(false);
    QAction* program = menu.addAction("Run the &Program", QKeySequence("Ctrl+Alt+R"), &programs, &Programs::run);
    QAction* kernel = menu.addAction("Run the &Kernel", QKeySequence("Ctrl+Alt+K"), &runner, &Runner::run);
    connect(run, &QAction::triggered, this,
            [=, &programs] { (programs.isWhatRunMeans() ? program : kernel)->trigger(); });
    QAction* everywhere =
        menu.addAction("Run on &All Devices", QKeySequence("Ctrl+F5"), &runner, &Runner::runEverywhere);
    menu.addActions({&counters->profileAction(), &counters->emulateAction()});
    QAction* sweep = menu.addAction("S&weep", QKeySequence("F7"), sweeps, [sweeps] {
        sweeps->reveal();
        sweeps->start();
    });
    QAction* stop = menu.addAction("&Stop Running", QKeySequence("Shift+F5"), this, [&] {
        runner.job().stop();
        sweeper.job().stop();
        programs.stop();
        if (debugging.isBusy())
            debugging.pause();
    });
    menu.addSeparator();
    menu.addAction("Edit the &Launch", QKeySequence("Ctrl+Shift+L"), this, [launchForm] {
        launchForm->reveal();
        launchForm->setFocus();
    });
    menu.addAction("&Choose the Device", this, [this] {
        device_->setFocus();
        device_->showPopup();
    });
    menu.addSeparator();
    menu.addActions(results->actions() + window.findChild<BufferPanel*>()->actions() + sweeps->actions() +
                    counters->actions());

    for (const QAction* action : {kernel, everywhere})
        for (Panel* panel : std::initializer_list<Panel*>{launchForm, results})
            connect(action, &QAction::triggered, panel, &Panel::reveal);
    connect(program, &QAction::triggered, window.findChild<ProgramPanel*>(), &Panel::reveal);
    connect(program, &QAction::triggered, window.findChild<OutputPanel*>(), &Panel::reveal);
    connect(&counters->emulateAction(), &QAction::triggered, window.findChild<ProfilePanel*>(), &Panel::reveal);
    connect(&programs, &Programs::launchTaken, launchForm, &Panel::reveal);
    connect(results, &RunPanel::bufferRequested, window.findChild<BufferPanel*>(), &Panel::reveal);
    const auto enable = [=, this, &runner, &sweeper, &programs, &debugging] {
        const bool hasSubject = workspace_.builder.subject() != nullptr;
        // Two kernels at once would spoil each other's times.
        for (QAction* action : {kernel, everywhere, &counters->profileAction(), &counters->emulateAction()})
            action->setEnabled(hasSubject && !sweeper.job().isActive() && !programs.isActive());
        program->setEnabled(programs.mainDocument() != nullptr && !sweeper.job().isActive() &&
                            !runner.job().isActive());
        run->setEnabled(kernel->isEnabled() || (program->isEnabled() && programs.isWhatRunMeans()));
        sweep->setEnabled(hasSubject && !runner.job().isActive() && !programs.isActive());
        stop->setEnabled(runner.job().isActive() || sweeper.job().isActive() || programs.isActive() ||
                         debugging.isBusy());
    };
    connect(&debugging, &Debugging::stateChanged, this, enable);
    connect(&workspace_.builder, &Builder::subjectChanged, this, enable);
    connect(&programs, &Programs::activityChanged, this, enable);
    for (const DeviceJob* job : {&runner.job(), &sweeper.job()})
        connect(job, &DeviceJob::changed, this, enable);
    enable();
    return {run, stop};
}

/// Looking for a main() takes a pass over the source, which no keystroke should pay for.
bool RunBar::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::ToolTip)
        run_->setToolTip(workspace_.programs->isWhatRunMeans() ? "Run the program (F5)"
                                                               : "Run the selected kernel (F5)");
    return QWidget::eventFilter(watched, event);
}

void RunBar::showDevices() {
    const QList<DeviceChoice> choices = workspace_.launches->devices();
    QStringList titles;
    for (const DeviceChoice& choice : choices)
        titles.append(choice.title());
    setEntries(*device_, titles);
    const auto chosen = workspace_.launches->device();
    device_->setCurrentIndex(chosen ? static_cast<int>(choices.indexOf(*chosen)) : -1);
    device_->setToolTip(
        plainToolTip("The device that runs kernels, and builds them by JIT or OpenCL\n" + device_->currentText()));
    device_->setEnabled(!choices.isEmpty());
}

} // namespace warpdesk
