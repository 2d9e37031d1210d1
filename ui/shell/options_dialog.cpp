#include "ui/shell/options_dialog.h"

#include "core/base/timeouts.h"
#include "ui/theme/theme.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>

namespace warpdesk {

OptionsDialog::OptionsDialog(BuildOptions options, QWidget* parent)
    : QDialog(parent), options_(std::move(options)), form_(new QFormLayout(this)) {
    setWindowTitle("Build Options");
    CompileOptions& compile = options_.compile;
    addLines("&Macros", "One on each line: TILE=32", compile.macros);
    addLines("&Include folders", "One on each line; the file's own is implied", compile.includeFolders);
    addLines("I&nstantiate", "One on each line: transpose<32>", compile.instantiations);
    addLines("&Linked files", "One source or PTX file on each line: maths.cu", options_.linkedFiles);
    addChoice("&Standard", "C++%1", {11, 14, 17, 20}, compile.standard);
    addChoice("&Optimisation", "-O%1", {0, 1, 2, 3}, compile.optimization);
    addSwitches();

    auto* timeout = new QDoubleSpinBox;
    timeout->setRange(0.1, longestTimeoutSeconds);
    timeout->setDecimals(1);
    timeout->setSuffix(" s for each tool");
    timeout->setValue(options_.timeoutSeconds);
    connect(timeout, &QDoubleSpinBox::valueChanged, this,
            [this](double seconds) { options_.timeoutSeconds = seconds; });
    form_->addRow("&Time-out", timeout);
    addPath("&Keep intermediate files in", "Not kept", options_.keepFolder);
    addPath("&ptxas", "The toolkit's own", options_.ptxas);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    form_->addRow(buttons);
    resize(fontMetrics().averageCharWidth() * 96, 0);
}

void OptionsDialog::addLines(const QString& label, const QString& example, QStringList& lines) {
    auto* edit = new QPlainTextEdit(lines.join('\n'));
    edit->setAccessibleName(QString(label).remove('&'));
    edit->setPlaceholderText(example);
    edit->setFont(codeFont());
    edit->setTabChangesFocus(true);
    edit->setFixedHeight(edit->fontMetrics().height() * 4);
    connect(edit, &QPlainTextEdit::textChanged, this, [edit, &lines] {
        lines = edit->toPlainText().split('\n');
        for (QString& line : lines)
            line = line.trimmed();
        lines.removeAll(QString());
    });
    form_->addRow(label, edit);
}

void OptionsDialog::addPath(const QString& label, const QString& placeholder, QString& path) {
    auto* edit = new QLineEdit(path);
    edit->setPlaceholderText(placeholder);
    connect(edit, &QLineEdit::textChanged, this, [&path](const QString& text) { path = text.trimmed(); });
    form_->addRow(label, edit);
}

void OptionsDialog::addChoice(const QString& label, const char* pattern, const QList<int>& choices, int& value) {
    auto* box = new QComboBox;
    for (const int choice : choices)
        box->addItem(fill(pattern, choice));
    box->setCurrentIndex(static_cast<int>(choices.indexOf(value)));
    connect(box, &QComboBox::currentIndexChanged, this, [choices, &value](int index) { value = choices[index]; });
    form_->addRow(label, box);
}

void OptionsDialog::addSwitches() {
    CompileOptions& compile = options_.compile;
    auto* grid = new QGridLayout;
    for (const auto& [title, value] : {std::pair{"Fast maths", &compile.fastMath},
                                       {"Debug info (-G)", &compile.debugInfo},
                                       {"Line info", &compile.lineInfo},
                                       {"Assertions", &compile.assertions},
                                       {"Inlining", &compile.inlining},
                                       {"Relocatable code", &compile.relocatable},
                                       {"Rewrite a PTX header", &options_.retarget}}) {
        auto* box = new QCheckBox(title);
        box->setChecked(*value);
        connect(box, &QCheckBox::toggled, this, [flag = value](bool isOn) { *flag = isOn; });
        grid->addWidget(box, grid->count() / 2, grid->count() % 2);
    }
    form_->addRow("", grid);
}

} // namespace warpdesk
