#include "ui/shell/build_bar.h"

#include "ui/shell/architecture_picker.h"
#include "ui/theme/plain_text.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QLayout>
#include <QLineEdit>
#include <QProcess>

namespace warpdesk {
namespace {

/// The inverse of QProcess::splitCommand.
QString joinFlags(QStringList flags) {
    for (QString& flag : flags)
        if (flag.replace('"', R"(""")").contains(' '))
            flag = '"' + flag + '"';
    return flags.join(' ');
}

} // namespace

BuildBar::BuildBar(Workspace& workspace)
    : QToolBar("Build Toolbar"), workspace_(workspace), architecture_(new ArchitecturePicker(workspace)),
      flags_(new QLineEdit) {
    setObjectName("buildBar");
    setMovable(false);
    setIconSize({16, 16});
    setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    layout()->setSpacing(5);

    toolkit_ = addPicker("Toolkit", {}, [](BuildOptions& options, const QComboBox& box) {
        if (box.currentData().isValid())
            options.toolkit = box.currentData().toString();
    });
    compiler_ =
        addPicker("Compiler", {"Auto", "nvcc", "NVRTC", "clang"}, [](BuildOptions& options, const QComboBox& box) {
            options.compiler =
                box.currentIndex() > 0 ? std::optional(static_cast<Compiler>(box.currentIndex() - 1)) : std::nullopt;
        });
    compiler_->setToolTip("Compiler. Auto shows a preview of the kernel being edited, then nvcc's result.");
    assembler_ = addPicker("Assembler", {"ptxas", "Driver JIT"}, [](BuildOptions& options, const QComboBox& box) {
        options.assembler = static_cast<Assembler>(box.currentIndex());
    });
    holders_[architecture_] = addWidget(architecture_);
    addPlatforms();
    flags_->setAccessibleName("Extra flags");
    addWidget(flags_);

    connect(toolkit_, &QComboBox::activated, this, [this] {
        if (toolkit_->currentData().isValid())
            return;
        showOptions();
        if (const QString root = QFileDialog::getExistingDirectory(this, "Add a CUDA Toolkit"); !root.isEmpty())
            workspace_.machine.addToolkit(root);
    });
    connect(flags_, &QLineEdit::textEdited, this, [this](const QString& text) {
        workspace_.builder.changeOptions(
            [&](BuildOptions& options) { options.compile.extraFlags = QProcess::splitCommand(text); });
    });
    connect(&workspace.builder, &Builder::optionsChanged, this, &BuildBar::showOptions);
    connect(&workspace.machine, &Machine::changed, this, &BuildBar::showOptions);
    showOptions();
}

QComboBox* BuildBar::addPicker(const QString& name, const QStringList& entries,
                               void (*store)(BuildOptions&, const QComboBox&)) {
    auto* box = new QComboBox;
    box->setAccessibleName(name);
    box->setToolTip(name);
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    box->addItems(entries);
    holders_[box] = addWidget(box);
    connect(box, &QComboBox::activated, this, [this, box, store] {
        workspace_.builder.changeOptions([&](BuildOptions& options) { store(options, *box); });
    });
    return box;
}

void BuildBar::addPlatforms() {
    for (const Platform platform : {Platform::X64, Platform::X86}) {
        auto* box = new QCheckBox(toString(platform));
        platforms_.insert(platform, box);
        holders_[box] = addWidget(box);
        connect(box, &QCheckBox::clicked, this, [this] {
            QList<Platform> ticked = platforms_.keys();
            ticked.removeIf([this](Platform one) { return !platforms_[one]->isChecked(); });
            workspace_.builder.changeOptions([&](BuildOptions& options) { options.platforms = ticked; });
        });
    }
}

void BuildBar::showOptions() {
    const Document* subject = workspace_.builder.subject();
    const BuildOptions options = workspace_.builder.options();
    const Language language = subject != nullptr ? subject->language() : Language::Cuda;
    for (QAction* holder : std::as_const(holders_)) {
        holder->setEnabled(subject != nullptr);
        holder->setVisible(language != Language::OpenCl);
    }
    flags_->setEnabled(subject != nullptr);
    holders_[compiler_]->setEnabled(subject != nullptr && language == Language::Cuda);
    showToolkits(options);
    compiler_->setCurrentIndex(options.compiler ? static_cast<int>(*options.compiler) + 1 : 0);
    assembler_->setCurrentIndex(static_cast<int>(options.assembler));
    for (const auto& [platform, box] : platforms_.asKeyValueRange())
        box->setChecked(options.platforms.contains(platform));
    showFlags();
}

void BuildBar::showFlags() {
    const QStringList own = workspace_.builder.ownOptions().compile.extraFlags;
    if (QProcess::splitCommand(flags_->text()) != own)
        flags_->setText(joinFlags(own));
    const auto settings = workspace_.databases.lookupOf(workspace_.builder.subject()).settings;
    const QString database = settings ? settings->database.section('/', -1) : QString();
    flags_->setPlaceholderText(settings ? fill("Extra flags, over those of %1", database)
                                        : "Extra flags, such as -DTILE=32 --fmad=false");
    flags_->setToolTip(settings
                           ? plainToolTip(fill("These go over the flags of %1. The Flags panel lists all.", database))
                           : QString());
}

void BuildBar::showToolkits(const BuildOptions& options) {
    toolkit_->clear();
    for (const Toolkit& toolkit : workspace_.machine.environment()->toolchain.toolkits) {
        toolkit_->addItem(toolkit.name(), toolkit.root);
        toolkit_->setItemData(toolkit_->count() - 1, plainToolTip(toolkit.root), Qt::ToolTipRole);
    }
    if (toolkit_->count() == 0)
        toolkit_->addItem(workspace_.machine.isKnown() ? "No toolkit" : "Looking…", QString(""));
    toolkit_->addItem("Add…");
    toolkit_->setCurrentIndex(std::max(0, toolkit_->findData(options.toolkit)));
}

} // namespace warpdesk
