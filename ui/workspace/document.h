#pragma once

#include "core/base/files.h"
#include "core/workflow/project.h"
#include "core/workflow/request.h"

#include <QObject>

namespace warpdesk {

/// One open file: its text, its build options and its launches.
class Document : public QObject {
    Q_OBJECT
public:
    enum class Kind {
        Saved,
        Untitled, ///< Its path is only a name.
        Binary,   ///< Device code or a CUDAfy module: browsed, never edited, and without text.
    };

    Document(QString path, Kind kind, TextFile file, BuildOptions options);

    [[nodiscard]] const QString& path() const { return path_; }
    [[nodiscard]] QString name() const;
    [[nodiscard]] Kind kind() const { return kind_; }
    [[nodiscard]] Language language() const { return languageOf(path_); }
    [[nodiscard]] const QByteArray& text() const { return file_.text; }
    [[nodiscard]] bool hasByteOrderMark() const { return file_.encoding.has_value(); }
    [[nodiscard]] bool isModified() const { return isModified_; }
    [[nodiscard]] const BuildOptions& options() const { return options_; }
    [[nodiscard]] const LaunchPlans& plans() const { return plans_; }

    /// For the editor, which shows this text already.
    void setText(const QByteArray& text);
    /// For everyone else; the editor makes it one step to undo.
    void replaceText(const QByteArray& text);
    void dropByteOrderMark();
    void changeOptions(const std::function<void(BuildOptions&)>& change);
    void changePlans(const std::function<void(LaunchPlans&)>& change);

    /// A failure leaves the document as it was.
    [[nodiscard]] Result<> saveAs(const QString& path);
    /// Looks at the file again, and takes its text unless there are edits. A file that is gone counts as modified.
    void followDisk();
    /// Whether saving would replace what another program wrote, as of the last followDisk().
    [[nodiscard]] bool conflictsWithDisk() const { return onDisk_ && *onDisk_ != base_; }

Q_SIGNALS:
    void textChanged();
    void textReplaced();
    void optionsChanged();
    void plansChanged();
    void pathChanged();
    void modifiedChanged();

private:
    void updateModified();

    QString path_;
    Kind kind_;
    TextFile file_;
    TextFile base_; ///< What the edits started from.
    std::optional<TextFile> onDisk_;
    bool isModified_ = false;
    BuildOptions options_;
    LaunchPlans plans_;
};

} // namespace warpdesk
