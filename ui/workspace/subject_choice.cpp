#include "ui/workspace/subject_choice.h"

#include "core/project/including_source.h"

#include <QFileInfo>

namespace warpdesk {
namespace {

bool holdsCode(const Document& document) {
    static const QStringList endings{"cu", "c", "cc", "cpp", "cxx", "ptx", "cl"};
    return document.kind() == Document::Kind::Untitled || isHeaderPath(document.path()) ||
           endings.contains(QFileInfo(document.path()).suffix(), Qt::CaseInsensitive);
}

/// As a project file for a header of templates has.
bool hasBuildOfItsOwn(const Document& document) {
    return document.options().compile != CompileOptions() || !document.plans().launches.isEmpty();
}

} // namespace

SubjectChoice::SubjectChoice(Documents& documents, Databases& databases, Reads reads)
    : documents_(documents), databases_(databases), reads_(std::move(reads)) {
    const auto loadSoon = [this] {
        QMetaObject::invokeMethod(this, &SubjectChoice::loadSources, Qt::QueuedConnection);
    };
    connect(&documents, &Documents::currentChanged, this, [this, loadSoon] {
        choose();
        loadSoon();
    });
    connect(&documents, &Documents::closing, this, [this, loadSoon](const Document* document) {
        forget(document);
        loadSoon();
    });
    connect(&documents, &Documents::opened, this, [this](Document* document) {
        connect(document, &Document::pathChanged, this, [this, document] {
            sources_.remove(document);
            // What was built under its old name is built under the new one, whatever its ending.
            if (document == subject_ && !holdsCode(*document))
                wishes_.insert(document, Wish::Alone);
        });
    });
    connect(&databases, &Databases::changed, this, &SubjectChoice::loadSources);
}

QString SubjectChoice::includingSource() const {
    const Document* current = documents_.current();
    const Document* source = sources_.value(current);
    return source != nullptr ? source->path() : databases_.lookupOf(current).includingSource;
}

bool SubjectChoice::isThroughSource() const {
    return subject_ != nullptr && subject_ == sources_.value(documents_.current());
}

void SubjectChoice::buildAlone() {
    if (documents_.current() != nullptr)
        wishes_.insert(documents_.current(), Wish::Alone);
    choose();
}

void SubjectChoice::buildThroughSource() {
    if (documents_.current() != nullptr)
        wishes_.insert(documents_.current(), Wish::ThroughSource);
    choose();
    loadSources();
}

bool SubjectChoice::isWantedAlone(const Document& document) const {
    const Wish wish = wishes_.value(&document);
    return wish == Wish::Alone || (wish == Wish::None && hasBuildOfItsOwn(document));
}

Document* SubjectChoice::loadedSourceOf(const Document& document) const {
    const QString identity = fileIdentity(document.path());
    const auto includesIt = [&](const Document* other) { return other != &document && reads_(other, identity); };
    if (wishes_.value(&document) == Wish::Alone)
        return nullptr;
    if (subject_ != nullptr && includesIt(subject_))
        return subject_;
    if (wishes_.value(&document) == Wish::ThroughSource)
        return sources_.value(&document);
    if (!isHeaderPath(document.path()) || isWantedAlone(document))
        return nullptr;
    if (Document* known = sources_.value(&document))
        return known;
    const QList<Document*> loaded = documents_.loaded();
    const auto found = std::ranges::find_if(
        loaded, [&](const Document* other) { return !isHeaderPath(other->path()) && includesIt(other); });
    return found != loaded.end() ? *found : nullptr;
}

void SubjectChoice::choose() {
    Document* current = documents_.current();
    if (current == nullptr || current->kind() == Document::Kind::Binary)
        subject_ = nullptr;
    else if (Document* source = loadedSourceOf(*current))
        subject_ = sources_[current] = source;
    else if (holdsCode(*current) || isWantedAlone(*current))
        subject_ = current;
    Q_EMIT changed();
}

void SubjectChoice::loadSources() {
    const Document* current = documents_.current();
    if (current != nullptr && current == subject_ && !isWantedAlone(*current) && !sources_.contains(current)) {
        const QString path = databases_.lookupOf(current).includingSource;
        if (Document* source = path.isEmpty() ? nullptr : documents_.load(path))
            subject_ = sources_[current] = source;
    }
    Q_EMIT changed();
    for (Document* document : documents_.withoutTab())
        if (document != subject_ && sources_.key(document) == nullptr)
            documents_.close(document);
}

void SubjectChoice::forget(const Document* document) {
    wishes_.remove(document);
    sources_.removeIf([&](const auto& entry) { return entry.key() == document || entry.value() == document; });
    if (subject_ == document) {
        subject_ = nullptr;
        choose();
    }
}

} // namespace warpdesk
