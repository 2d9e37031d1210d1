#pragma once

#include <QDateTime>
#include <QHash>
#include <QObject>
#include <QSet>

class QSocketNotifier;
struct inotify_event;

namespace warpdesk {

/// Tells when a file changes on disk, goes or appears. It watches the files' folders, so thousands of headers take few
/// watches, and a file that is saved by renaming another over it stays watched.
class SourceWatcher : public QObject {
    Q_OBJECT
public:
    SourceWatcher();
    ~SourceWatcher() override;

    /// Replaces what is watched. The paths are fileIdentity()s, and neither they nor their folders need exist.
    /// Those that are new to the list and have changed after `readAt` are told of too, once the event loop runs.
    void watch(const QSet<QString>& files, const QDateTime& readAt = {});
    /// The same for the folders that `folderAdded` is about.
    void watchForNewFolders(const QSet<QString>& parents, const QDateTime& readAt = {});

Q_SIGNALS:
    void changed(const QString& file);
    void folderAdded(const QString& parent);

private:
    struct News {
        QSet<QString> files;
        QSet<QString> parents;
        bool needsRenewal = false;
    };

    /// Watches each file's folder, or the nearest one above it that exists. Gives those that are watched from now on,
    /// or no longer.
    QSet<QString> renew();
    void readEvents();
    void note(const inotify_event& event, News& news) const;

    int inotify_;
    QSocketNotifier* notifier_ = nullptr;
    QSet<QString> files_;
    QSet<QString> parents_;
    QMultiHash<int, QString> folders_; ///< By watch descriptor. Links give one folder several names.
};

} // namespace warpdesk
