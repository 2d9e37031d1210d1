#include "core/compile/staging.h"

#include "core/base/files.h"
#include "core/ptx/edit.h"
#include "core/ptx/module.h"

#include <QDir>
#include <QRegularExpression>

#include <algorithm>
#include <climits>

namespace warpdesk {
namespace {

const QString instantiationsFile = QStringLiteral("warpdesk-instantiations");

/// Follows #include lines with no regard for #if: staging a header too many does no harm.
class Stager {
public:
    Stager(const QStringList& folders, const UnsavedFiles& unsaved, const QStringList& systemFolders)
        : unsaved_(unsaved), systemFolders_(systemFolders + QStringList{"/usr/include"}) {
        staged_.folders = folders;
    }

    StagedSource stage(const QString& path, const QByteArray& text) {
        add(path, fileIdentity(path), text);
        // The list grows as headers are found.
        for (qsizetype done = 0; done < staged_.files.size();) {
            const QByteArray redirected = redirectIncludes(StagedFile(staged_.files[done]));
            staged_.files[done++].text = redirected;
        }
        staged_.folders += neighbourhoods_;
        staged_.folders.removeDuplicates();
        staged_.missingFiles.removeDuplicates();
        return staged_;
    }

private:
    QString add(const QString& path, const QString& identity, const QByteArray& text) {
        static const QRegularExpression unsafe("[^A-Za-z0-9_.-]");
        const QString name = fill("warpdesk-file%1/%2", staged_.files.size(),
                                  QFileInfo(path).fileName().replace(unsafe, "_").right(100));
        staged_.files.append({name, path, text.endsWith('\0') ? text.chopped(1) : text});
        return nameByIdentity_[identity] = name;
    }

    QByteArray redirectIncludes(const StagedFile& file) {
        static const QRegularExpression directive(
            R"((?:^[ \t]*#[ \t]*include\b|\b__has_include[ \t]*\()[ \t]*(?:/\*.*?\*/[ \t]*)*("[^"\r\n]+"|<[^>\r\n]+>)?)",
            QRegularExpression::MultilineOption);
        QList<ptx::Edit> edits;
        // Latin-1 keeps offsets equal to those of the bytes.
        for (const auto& match : directive.globalMatch(QString::fromLatin1(file.text))) {
            if (match.capturedLength(1) == 0) {
                staged_.isComplete = false;
                neighbourhoods_.append(QFileInfo(file.path).path());
                continue;
            }
            const ptx::Span span{static_cast<int>(match.capturedStart(1)), static_cast<int>(match.capturedEnd(1))};
            const QString name = resolve(file.path, file.text.sliced(span.begin, span.size()));
            if (!name.isEmpty())
                edits.append({span, '"' + name.toUtf8() + '"'});
        }
        return ptx::applyEdits(file.text, edits);
    }

    /// The staged name for an #include, or nothing to leave the line to the compiler.
    QString resolve(const QString& includer, const QByteArray& spelling) {
        // Files from Windows often have backslashes here.
        const QString wanted = QString::fromUtf8(spelling.sliced(1).chopped(1)).replace('\\', '/');
        const bool isQuoted = spelling.startsWith('"');
        QStringList missed;
        for (const QString& folder :
             (isQuoted ? QStringList{QFileInfo(includer).path()} : QStringList()) + staged_.folders) {
            const QString candidate = QDir(folder).filePath(wanted);
            const QString identity = fileIdentity(candidate);
            if (nameByIdentity_.contains(identity))
                return nameByIdentity_[identity];
            if (!unsaved_.contains(identity) && !QFileInfo(candidate).isFile()) {
                missed.append(identity);
                continue;
            }
            // Dropping ".." is wrong behind a link.
            const QString tidy = QDir::cleanPath(candidate);
            return stageHeader(fileIdentity(tidy) == identity ? tidy : identity, identity);
        }
        if (isQuoted)
            staged_.missingFiles += missed;
        return {};
    }

    QString stageHeader(const QString& path, const QString& identity) {
        if (unsaved_.contains(identity))
            return add(path, identity, unsaved_[identity]);
        if (std::ranges::any_of(systemFolders_,
                                [&](const QString& folder) { return identity.startsWith(folder + '/'); }))
            return {};
        const auto file = readTextFile(path);
        // The compiler stops at this line only if it really includes the header.
        return add(path, identity,
                   file ? file->text
                        : "#error \"" + file.error().text().toUtf8().replace('"', '\'').replace('\n', ' ') + "\"\n");
    }

    const UnsavedFiles& unsaved_;
    QStringList systemFolders_;
    StagedSource staged_;
    QStringList neighbourhoods_; ///< The folders of files that include a name which only the preprocessor knows.
    QHash<QString, QString> nameByIdentity_;
};

const QRegularExpression& stagedName() {
    static const QRegularExpression pattern(R"((?:\./)?warpdesk-(?:file(\d+)/[\w.-]+|folder(\d+)))");
    return pattern;
}

} // namespace

QString StagedFile::absolutePath() const {
    return QDir::cleanPath(QFileInfo(path).absoluteFilePath());
}

Result<QStringList> StagedSource::writeTo(const ScratchFolder& scratch) const {
    for (const StagedFile& file : files)
        WD_TRY(scratch.write(file.name, file.text));
    QStringList flags{"-I."};
    for (const QString& folder : folders) {
        const QString name = fill("warpdesk-folder%1", flags.size() - 1);
        WD_TRY(scratch.link(name, folder));
        flags.append("-I" + name);
    }
    return flags;
}

QStringList StagedSource::fileMacroFlags() const {
    QStringList flags;
    // gcc and clang split the flag at different "=", so such a path keeps its staged name.
    for (const StagedFile& file : files)
        if (!file.path.contains('='))
            for (const char* prefix : {"", "./"})
                flags.append(fill("-fmacro-prefix-map=%1%2=%3", prefix, file.name, file.path));
    return flags;
}

QString StagedSource::restorePaths(const QString& text) const {
    QString restored;
    qsizetype copied = 0;
    for (const auto& match : stagedName().globalMatch(text)) {
        const QString path = match.capturedLength(1) > 0 ? files.value(match.captured(1).toInt()).path
                                                         : folders.value(match.captured(2).toInt());
        restored += text.sliced(copied, match.capturedStart() - copied) + (path.isEmpty() ? match.captured() : path);
        copied = match.capturedEnd();
    }
    return restored + text.sliced(copied);
}

QString StagedSource::userPath(const QString& compilersPath) const {
    if (const qsizetype start = compilersPath.lastIndexOf(stagedName()); start >= 0)
        return QDir::cleanPath(restorePaths(compilersPath.sliced(start)));
    const auto file = std::ranges::find(files, compilersPath, &StagedFile::absolutePath);
    return QDir::cleanPath(file == files.end() ? compilersPath : file->path);
}

QByteArray StagedSource::restorePtx(const QByteArray& ptx) const {
    // The compilers escape a quote in the scratch folder's path in a way that ptxas does not read.
    const ptx::Module module = ptx::parse(QByteArray(ptx).replace(R"(\\)", R"(\134)").replace("\\\"", R"(\042)"));
    QList<ptx::Edit> edits;
    for (const ptx::FileDirective& file : module.files) {
        // clang writes the folder and the name as two strings.
        static const QRegularExpression second(R"(\A"[ \t]+"([^"]*))");
        const auto name = second.match(QString::fromLatin1(module.text.mid(file.path.end, PATH_MAX)));
        const QString path = name.hasMatch() ? QDir(module.path(file)).filePath(name.captured(1)) : module.path(file);
        edits.append({{file.path.begin, file.path.end + static_cast<int>(name.capturedLength())},
                      ptx::escapeString(userPath(path).toUtf8())});
    }
    return ptx::applyEdits(module.text, edits);
}

void StagedSource::restore(Diagnostics& diagnostics) const {
    for (Diagnostic& diagnostic : diagnostics) {
        diagnostic.message = restorePaths(diagnostic.message);
        if (diagnostic.file.endsWith(instantiationsFile)) {
            diagnostic.message.prepend(fill("In instantiation %1 of the build options: ", diagnostic.line));
            diagnostic.file.clear();
        }
        // Pseudo-files such as <command-line> and our own generated ones are no place to send the user.
        if (diagnostic.file.contains('/') && !diagnostic.file.contains("warpdesk-prelude/")) {
            diagnostic.file = userPath(diagnostic.file);
        } else {
            diagnostic.file = files.first().path;
            diagnostic.line = 0;
        }
    }
}

StagedSource StagedSource::instantiating(const QStringList& kernels) const {
    StagedSource staged = *this;
    if (kernels.isEmpty())
        return staged;
    QString lines = fill("\n\n#line 1 \"%1\"\n", instantiationsFile);
    for (int index = 0; const QString& kernel : kernels)
        lines += fill("void* warpdeskInstance%1 = (void*)&%2;\n", index++, kernel);
    staged.files.first().text += lines.toUtf8();
    return staged;
}

StagedSource stageSource(const QString& path, const QByteArray& text, const QStringList& includeFolders,
                         const UnsavedFiles& unsaved, const QStringList& systemFolders) {
    const QDir own = QFileInfo(path).dir();
    QStringList folders;
    for (const QString& folder : includeFolders)
        folders.append(own.filePath(folder));
    folders.append(own.path());
    folders.removeDuplicates();
    return Stager(folders, unsaved, systemFolders).stage(path, text);
}

} // namespace warpdesk
