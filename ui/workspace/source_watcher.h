#pragma once

#include <QFileSystemWatcher>

namespace warpdesk {

/// Tells when one of a build's files changes on disk, or when one that was missing appears.
class SourceWatcher : public QObject {
    Q_OBJECT
public:
    SourceWatcher();

    /// Replaces what is watched. The paths are fileIdentity()s, and need not exist.
    void watch(const QStringList& files);

Q_SIGNALS:
    void changed(const QString& file);

private:
    void renew();

    QStringList files_;
    QStringList missing_;
    QFileSystemWatcher watcher_;
};

} // namespace warpdesk
