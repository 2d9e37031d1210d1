#pragma once

#include "core/workflow/environment.h"
#include "ui/workspace/latest_job.h"

class QSettings;

namespace warpdesk {

struct RemoteState {
    Remote remote;
    std::optional<Environment> environment; ///< Once surveyed. It has no toolchain.
    QString status;                         ///< What is under way, if anything.
    std::optional<Error> problem;           ///< Why the last attempt failed.
    bool isBusy = false;

    /// One line on how things stand.
    [[nodiscard]] QString summary() const;
};

/// The user's remotes, kept in the settings. None is reached before the user asks: that may cost a job on a cluster.
class Remotes : public QObject {
    Q_OBJECT
public:
    Remotes(QSettings& settings, WorkerPool& workers);

    [[nodiscard]] const QList<RemoteState>& all() const { return states_; }
    [[nodiscard]] bool isBusy() const;

    void showStatus(const QString& name, const QString& status);

Q_SIGNALS:
    void changed();
    /// A remote's devices became known, or are no longer to be offered.
    void surveysChanged();

private:
    [[nodiscard]] RemoteState* find(const QString& name);

    QSettings& settings_;
    WorkerPool& workers_;
    QList<RemoteState> states_;
};

} // namespace warpdesk
