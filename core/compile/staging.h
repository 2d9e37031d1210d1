#pragma once

#include "core/base/diagnostic.h"
#include "core/base/scratch_folder.h"

#include <QMap>

namespace warpdesk {

/// Text that counts in place of a file's, by fileIdentity().
using UnsavedFiles = QMap<QString, QByteArray>;

struct StagedFile {
    QString name; ///< One that we chose, safe for a shell and for a PTX string.
    QString path; ///< The user's.
    QByteArray text;
    WD_FIELDS(name, path, text)

    [[nodiscard]] QString absolutePath() const;
};

/// A source and the user's headers that it reaches, as the compilers get them: decoded, with unsaved edits, and with
/// each #include leading to the staged copy. No line moves. This is also the one map back to the user's paths.
struct StagedSource {
    QList<StagedFile> files;  ///< The source first.
    QStringList folders;      ///< The include folders, for an #include that only the preprocessor can work out.
    QStringList missingFiles; ///< Where a header that was not found could appear.
    bool isComplete = true;   ///< False if the compiler may read a user's file that is not among `files`.
    WD_FIELDS(files, folders)

    /// Writes the files, and a link to each folder. Returns the -I flags that find them from inside `scratch`.
    [[nodiscard]] Result<QStringList> writeTo(const ScratchFolder& scratch) const;

    /// For gcc and clang: what makes __FILE__ give the user's paths. They hold the user's text, so no shell may see
    /// them.
    [[nodiscard]] QStringList fileMacroFlags() const;

    /// The path as the user gave it, for a staged name or the absolute path of a staged file.
    [[nodiscard]] QString userPath(const QString& compilersPath) const;
    [[nodiscard]] QString restorePaths(const QString& text) const;
    /// Rewrites the ".file" directives.
    [[nodiscard]] QByteArray restorePtx(const QByteArray& ptx) const;
    void restore(Diagnostics& diagnostics) const;

    /// The source with lines at its end that instantiate these templates.
    [[nodiscard]] StagedSource instantiating(const QStringList& kernels) const;
};

[[nodiscard]] StagedSource stageSource(const QString& path, const QByteArray& text, const QStringList& includeFolders,
                                       const UnsavedFiles& unsaved, const QStringList& systemFolders);

} // namespace warpdesk
