#include "ui/shell/document_notices.h"

#include "ui/panels/layouts.h"
#include "ui/shell/notice.h"

#include <QFileInfo>

namespace warpdesk {

DocumentNotices::DocumentNotices(Documents& documents, Projects& projects)
    : documents_(documents), projects_(projects), note_(new Notice(Severity::Note, "Note")),
      conflict_(new Notice(Severity::Warning, "Changed on disk")),
      projectConflict_(new Notice(Severity::Warning, "Project changed on disk")),
      withheld_(new Notice(Severity::Warning, "Options to allow")) {
    stack(*this, {note_, conflict_, projectConflict_, withheld_});
    addAnswer(*note_, "&OK", [this](Document& document) { notes_.remove(&document); });
    addAnswer(*conflict_, "Re&load", &Document::revert);
    addAnswer(*conflict_, "&Keep Mine", &Document::keepEdits);
    addAnswer(*projectConflict_, "Reloa&d", [this](Document& document) { projects_.revert(document); });
    addAnswer(*projectConflict_, "Keep &Mine", [this](Document& document) { projects_.keepChanges(document); });
    addAnswer(*withheld_, "&Allow", [this](Document& document) { projects_.allow(document); });
    addAnswer(*withheld_, "&Not Now",
              [this](Document& document) { declined_.insert(&document, projects_.linkOf(&document).withheld); });

    connect(&documents, &Documents::opened, this, [this](Document* document) {
        connect(document, &Document::conflictChanged, this, &DocumentNotices::refresh);
        connect(document, &Document::noted, this, [this, document](const QString& note) {
            notes_.insert(document, note);
            refresh();
        });
    });
    connect(&documents, &Documents::closing, this, [this](Document* document) {
        notes_.remove(document);
        declined_.remove(document);
    });
    connect(&documents, &Documents::currentChanged, this, &DocumentNotices::refresh);
    connect(&projects, &Projects::changed, this, &DocumentNotices::refresh);
}

void DocumentNotices::addAnswer(Notice& notice, const QString& title, const std::function<void(Document&)>& answer) {
    notice.addButton(title, [this, answer] {
        answer(*documents_.current());
        refresh();
        Q_EMIT answered();
    });
}

void DocumentNotices::reviewWithheld() {
    declined_.remove(documents_.current());
    refresh();
}

void DocumentNotices::refresh() {
    const Document* document = documents_.current();
    const ProjectLink link = projects_.linkOf(document);
    const QString project = QFileInfo(link.path).fileName();
    note_->setText(notes_.value(document));
    conflict_->setText(
        document != nullptr && document->conflictsWithDisk()
            ? fill("%1 has changed on disk, and has unsaved edits here. Undo takes a reload back.", document->name())
            : QString());
    projectConflict_->setText(link.conflictsWithDisk
                                  ? fill("%1 has changed on disk, and differs from the options here.", project)
                                  : QString());
    if (link.withheld.isEmpty() || link.withheld == declined_.value(document))
        withheld_->setText({});
    else
        withheld_->setText(fill("%1 has options that can start programs or write files. Builds go without them until "
                                "you allow them.",
                                project),
                           describe(link.withheld));
}

} // namespace warpdesk
