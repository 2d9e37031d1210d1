#include "ui/workspace/documents.h"

#include "core/workflow/file_kind.h"
#include "core/workflow/project_file.h"

#include <QFileInfo>

namespace warpdesk {

Document* Documents::find(const QString& path) const {
    const QString identity = fileIdentity(path);
    for (Document* document : documents_)
        if (fileIdentity(document->path()) == identity)
            return document;
    return nullptr;
}

UnsavedFiles Documents::unsaved() const {
    UnsavedFiles files;
    for (const Document* document : documents_)
        if (document->isModified())
            files.insert(fileIdentity(document->path()), document->text());
    return files;
}

Document* Documents::open(const QString& path, int line) {
    Document* document = find(path);
    const QString absolute = QFileInfo(path).absoluteFilePath();
    const FileKind kind = kindOfFile(absolute);
    if (document == nullptr && (kind == FileKind::Binary || kind == FileKind::Cudafy)) {
        document = add(absolute, Document::Kind::Binary, {});
    } else if (document == nullptr) {
        const auto file = readTextFile(absolute);
        if (!file) {
            Q_EMIT failed(file.error());
            return nullptr;
        }
        document = add(absolute, Document::Kind::Saved, *file);
    }
    setCurrent(document);
    if (line > 0)
        Q_EMIT lineRequested(document, line);
    return document;
}

Document* Documents::create(const QString& name, const QByteArray& text) {
    const QFileInfo wanted(name);
    QString path = "/unsaved/" + wanted.fileName();
    for (int copy = 2; find(path) != nullptr; ++copy)
        path = fill("/unsaved/%1-%2.%3", wanted.completeBaseName(), copy, wanted.suffix());
    Document* document = add(path, Document::Kind::Untitled, {text});
    setCurrent(document);
    return document;
}

Document* Documents::reopen(const QString& path, const TextFile& file) {
    Document* document = add(path, Document::Kind::Saved, file);
    document->recover(file, false);
    setCurrent(document);
    return document;
}

Document* Documents::add(const QString& path, Document::Kind kind, const TextFile& file) {
    // The tools and targets carry over from the file in front; what concerns its code does not.
    BuildOptions options = current_ != nullptr ? current_->options() : BuildOptions();
    options.compile = {};
    options.linkedFiles.clear();
    options.tuning = {};
    options.retarget = false;
    auto* document = new Document(path, kind, file, options);
    document->setParent(this);
    documents_.append(document);
    Q_EMIT opened(document);
    return document;
}

void Documents::setCurrent(Document* document) {
    if (std::exchange(current_, document) != document)
        Q_EMIT currentChanged();
}

void Documents::move(qsizetype from, qsizetype to) {
    documents_.move(from, to);
    Q_EMIT reordered();
}

bool Documents::save(Document& document, const QString& path) {
    const Document* other = find(path);
    const Project before = document.project();
    const bool wasOnDisk = document.kind() == Document::Kind::Saved;
    const Result<> saved = other != nullptr && other != &document
                               ? fail(ErrorKind::BadInput, fill("%1 is open in another tab.", path),
                                      "Close that tab first, or choose another name.")
                               : document.saveAs(path);
    if (!saved)
        Q_EMIT failed(saved.error());
    if (wasOnDisk && document.path() != before.source)
        document.configure(withSourceAt(before, document.path()));
    return saved.has_value();
}

void Documents::close(Document* document) {
    const qsizetype index = documents_.indexOf(document);
    documents_.removeAt(index);
    if (current_ == document)
        setCurrent(documents_.value(std::min(index, documents_.size() - 1)));
    Q_EMIT closing(document);
    delete document;
}

} // namespace warpdesk
