#pragma once

#include "ui/workspace/projects.h"

#include <QSet>
#include <QWidget>

namespace warpdesk {

class Notice;

/// What the user should know or decide about the document in front.
class DocumentNotices : public QWidget {
    Q_OBJECT
public:
    DocumentNotices(Documents& documents, Projects& projects);

    /// Asks again about a project's options, after "Not Now".
    void reviewWithheld();

Q_SIGNALS:
    void answered();

private:
    void addAnswer(Notice& notice, const QString& title, const std::function<void(Document&)>& answer);
    void refresh();

    Documents& documents_;
    Projects& projects_;
    Notice* note_;
    Notice* conflict_;
    Notice* projectConflict_;
    Notice* withheld_;
    QHash<const Document*, QString> notes_;
    QHash<const Document*, GuardedOptions> declined_;
};

} // namespace warpdesk
