#include "ui/panels/launch_panel.h"

#include "ui/panels/argument_editor.h"
#include "ui/panels/form_fields.h"
#include "ui/panels/kernel_picker.h"
#include "ui/panels/layouts.h"
#include "ui/theme/plain_text.h"
#include "ui/workspace/runner.h"

#include <QAction>
#include <QCheckBox>
#include <QFormLayout>
#include <QLineEdit>

namespace warpdesk {
namespace {

QFormLayout* makeForm() {
    auto* form = new QFormLayout;
    form->setSpacing(3);
    form->setHorizontalSpacing(6);
    return form;
}

QComboBox* makeChoice(const QString& name, const QStringList& entries, const QString& help) {
    auto* box = new QComboBox;
    box->setAccessibleName(name);
    box->setToolTip(help);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->addItems(entries);
    return box;
}

QLabel* makeSlotLabel(const Slot& slot) {
    constexpr int longestName = 14;
    QLabel* label = plainLabel(slot.name.size() > longestName ? "…" + slot.name.right(longestName - 1) : slot.name);
    label->setWordWrap(false);
    label->setToolTip(plainToolTip(fill("%1 %2 (%3)", slot.declaredType, slot.name, byteSize(slot.size))));
    return label;
}

void addSlotRow(QFormLayout& form, const Slot& slot, QWidget* editor) {
    QLabel* declaration = plainLabel(fill("%1 %2", slot.declaredType, slot.name).right(200));
    declaration->setMinimumWidth(1);
    if (slot.kind == Slot::Kind::Scalar && declaration->text().size() <= 16) {
        declaration->setWordWrap(false);
        form.addRow(declaration, editor);
    } else {
        form.addRow(declaration);
        form.addRow(editor);
    }
}

void setOrRemove(QMap<QString, QString>& map, const QString& key, const QString& text) {
    if (text.trimmed().isEmpty())
        map.remove(key);
    else
        map.insert(key, text);
}

} // namespace

LaunchPanel::LaunchPanel(Workspace& workspace)
    : Panel(workspace), grouping_(makeChoice("Grouping", {"Automatic", "Size and block", "Grid and block"},
                                             "Automatic lets the device choose the block that fills it best")),
      guard_(new QCheckBox("Guard the extra threads")),
      checks_(makeChoice("Emulator checks", {"All, with a profile", "Bounds only"},
                         "With bounds only, the emulator runs faster")),
      cache_(makeChoice("L2 cache", {"Cold", "Warm"}, "Which time comes first, and which a sweep compares")),
      slotRows_(makeForm()), expectedRows_(makeForm()) {
    addTool(new KernelPicker(workspace.inspection), 1);
    auto* reset = new QAction("Reset", this);
    reset->setToolTip("Go back to a default launch of this kernel");
    connect(reset, &QAction::triggered, workspace.launches.get(), &Launches::resetSpec);
    addTool(makeActionButton(reset));

    auto* content = new QWidget;
    auto* layout = new QVBoxLayout(content);
    layout->setContentsMargins(6, 2, 6, 6);
    layout->setSpacing(3);
    layout->addLayout(addGrouping());
    layout->addLayout(slotRows_);
    layout->addWidget(makeHeading("Verify against"));
    layout->addLayout(expectedRows_);
    QFormLayout* tolerances = makeForm();
    layout->addLayout(tolerances);
    addSettings(LaunchSetting::Section::Verify, *tolerances);
    layout->addWidget(makeHeading("More"));
    layout->addLayout(addMore());
    layout->addStretch();
    setContent(makeScroller(content));
    setFocusProxy(grouping_);

    connect(workspace.launches.get(), &Launches::changed, this, &LaunchPanel::scheduleRefresh);
    // Text that is not valid was never stored, and must not seem to be what ran.
    connect(workspace.runner.get(), &Runner::finished, this,
            [this] { showSettings(this->workspace().launches->spec(), true); });
}

QFormLayout* LaunchPanel::addGrouping() {
    QFormLayout* form = makeForm();
    form->addRow("Grouping", grouping_);
    addSettings(LaunchSetting::Section::Grouping, *form);
    guard_->setToolTip("Add a bounds check to the PTX, so that the threads added by rounding up do nothing");
    form->addRow(guard_);
    connect(grouping_, &QComboBox::activated, this, [this](int index) {
        change([&](LaunchSpec& launch) {
            regroup(launch, static_cast<Grouping>(index), workspace().builder.options().compile.macros,
                    workspace().inspection.listed()->sourceTexts);
        });
    });
    connect(guard_, &QCheckBox::clicked, this,
            [this](bool isOn) { change([&](LaunchSpec& launch) { launch.guard = isOn; }); });
    return form;
}

QFormLayout* LaunchPanel::addMore() {
    QFormLayout* form = makeForm();
    addSettings(LaunchSetting::Section::More, *form);
    form->addRow("L2 cache", cache_);
    form->addRow("Emulator checks", checks_);
    connect(cache_, &QComboBox::activated, this,
            [this](int index) { change([&](LaunchSpec& launch) { launch.cache = static_cast<CacheState>(index); }); });
    connect(checks_, &QComboBox::activated, this,
            [this](int index) { change([&](LaunchSpec& launch) { launch.checks = static_cast<Checks>(index); }); });
    return form;
}

void LaunchPanel::addSettings(LaunchSetting::Section section, QFormLayout& form) {
    for (const LaunchSetting& setting : launchSettings()) {
        if (setting.section != section)
            continue;
        const SettingRow row{setting, makeField(setting.label, setting.placeholder), makeProblemLabel(), &form};
        row.field->setToolTip(setting.help);
        form.addRow(setting.label, row.field);
        form.addRow(row.problem);
        connect(row.field, &QLineEdit::textEdited, this, [this, row](const QString& text) {
            change([&](LaunchSpec& launch) {
                showProblem(*row.problem, row.setting.store(launch, text.trimmed()) ? QString() : row.setting.help);
            });
        });
        settings_.append(row);
    }
}

void LaunchPanel::makeSlotRows(const Signature& signature) {
    const QString folder = workspace().launches->folder();
    if (std::exchange(shownSlots_, {signature, folder}) == shownSlots_)
        return;
    for (QFormLayout* form : {slotRows_, expectedRows_})
        while (form->rowCount() > 0)
            form->removeRow(0);
    arguments_.clear();
    symbols_.clear();
    expected_.clear();

    if (!signature.parameters.isEmpty())
        slotRows_->addRow(makeHeading("Arguments"));
    for (const Slot& slot : signature.parameters) {
        const qsizetype index = arguments_.size();
        ArgumentEditor* editor = arguments_.emplace_back(new ArgumentEditor(slot, false, folder));
        addSlotRow(*slotRows_, slot, editor);
        connect(editor, &ArgumentEditor::edited, this, [this, editor, index] {
            change([&](LaunchSpec& launch) {
                if (index < launch.arguments.size())
                    launch.arguments[index] = editor->text();
            });
        });
        if (slot.isReadOnly || (slot.kind != Slot::Kind::Pointer && slot.kind != Slot::Kind::ScalarOrPointer))
            continue;
        QLineEdit* file = expected_[toString(index)] = makeNpyField("Expected " + slot.name, folder);
        expectedRows_->addRow(makeSlotLabel(slot), file);
        connect(file, &QLineEdit::textEdited, this, [this, index](const QString& path) {
            change([&](LaunchSpec& launch) { setOrRemove(launch.expected, toString(index), path); });
        });
    }
    constexpr qsizetype maxSymbols = 64;
    if (!signature.symbols.isEmpty())
        slotRows_->addRow(
            makeHeading(signature.symbols.size() > maxSymbols
                            ? fill("The first %1 of %2 module variables", maxSymbols, signature.symbols.size())
                            : "Module variables"));
    for (const Slot& slot : signature.symbols.mid(0, maxSymbols)) {
        ArgumentEditor* editor = symbols_[slot.name] = new ArgumentEditor(slot, true, folder);
        addSlotRow(*slotRows_, slot, editor);
        connect(editor, &ArgumentEditor::edited, this, [this, editor, name = slot.name] {
            change([&](LaunchSpec& launch) { setOrRemove(launch.symbols, name, editor->text()); });
        });
    }
    // Rows that are made later would otherwise come last.
    QWidget* previous = guard_;
    for (QFormLayout* form : {slotRows_, expectedRows_})
        for (int index = 0; index < form->count(); ++index)
            for (QWidget* row = form->itemAt(index)->widget();
                 QWidget * field : QList{row} + row->findChildren<QWidget*>(Qt::FindDirectChildrenOnly))
                if ((field->focusPolicy() & Qt::TabFocus) != 0)
                    setTabOrder(std::exchange(previous, field), field);
}

void LaunchPanel::change(const std::function<void(LaunchSpec&)>& edit) {
    workspace().launches->changeSpec(edit);
}

void LaunchPanel::showSettings(const LaunchSpec& launch, bool dropsTyping) {
    // Emptying a field to type another value must not change the grouping.
    const bool isTyping = std::ranges::any_of(settings_, [](const SettingRow& row) { return row.field->hasFocus(); });
    if (!isTyping || dropsTyping)
        grouping_->setCurrentIndex(static_cast<int>(groupingOf(launch)));
    const auto grouping = static_cast<Grouping>(grouping_->currentIndex());
    for (const SettingRow& row : std::as_const(settings_)) {
        row.form->setRowVisible(row.field, row.setting.groupings.contains(grouping));
        LaunchSpec typed = launch;
        const bool isValid = row.setting.store(typed, row.field->text().trimmed());
        if (isValid ? typed != launch : dropsTyping || !row.field->hasFocus()) {
            row.field->setText(row.setting.text(launch));
            showProblem(*row.problem, {});
        }
    }
    guard_->setVisible(grouping != Grouping::Explicit);
    guard_->setChecked(launch.guard);
    cache_->setCurrentIndex(static_cast<int>(launch.cache));
    checks_->setCurrentIndex(static_cast<int>(launch.checks));
}

void LaunchPanel::refresh() {
    const Launches& launches = *workspace().launches;
    showMessage(launches.kernel() != nullptr
                    ? QString()
                    : "Once a kernel builds, its grouping and arguments are set here. It needs no host code.");
    showStateOf(launches.kernel() != nullptr ? workspace().inspection.listed() : Snapshot());
    if (launches.kernel() == nullptr)
        return;
    const LaunchSpec launch = launches.spec();
    makeSlotRows(launches.signature());
    showSettings(launch, false);
    for (qsizetype index = 0; index < arguments_.size(); ++index)
        arguments_[index]->setText(launch.arguments[index]);
    for (const auto& [name, editor] : symbols_.asKeyValueRange())
        editor->setText(launch.symbols.value(name));
    for (const auto& [index, file] : expected_.asKeyValueRange())
        if (file->text().trimmed() != launch.expected.value(index).trimmed())
            file->setText(launch.expected.value(index));
}

} // namespace warpdesk
