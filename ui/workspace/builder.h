#pragma once

#include "core/ptx/source_map.h"
#include "core/workflow/build.h"
#include "ui/workspace/documents.h"
#include "ui/workspace/machine.h"
#include "ui/workspace/source_watcher.h"

#include <QTimer>

namespace warpdesk {

/// A build, and the state of the source that it was made from.
struct Snapshot {
    std::shared_ptr<const Build> build; ///< Null where there is none yet.
    std::shared_ptr<const ptx::SourceMap> sources;
    quint64 revision = 0;

    explicit operator bool() const { return build != nullptr; }
    const Build* operator->() const { return build.get(); }
};

/// What is known of one target. Output outlives the errors that follow it.
struct TargetState {
    Snapshot latest;   ///< For diagnostics and the log.
    Snapshot withPtx;  ///< The last that has PTX.
    Snapshot good;     ///< The last that finished well: for figures and machine code.
    Snapshot previous; ///< The good one before that, never a preview.
};

/// Keeps the results of the subject, the document being built, in step with its text, headers and options.
class Builder : public QObject {
    Q_OBJECT
public:
    Builder(Documents& documents, Machine& machine);

    /// The document in front, or the one that includes it. Null when there is nothing to build.
    [[nodiscard]] Document* subject() const { return subject_; }
    /// Builds a header by itself, although the subject includes it.
    void makeCurrentTheSubject();
    /// The subject's; the defaults when there is none.
    [[nodiscard]] BuildOptions options() const;
    void changeOptions(const std::function<void(BuildOptions&)>& change);

    /// For the subject as it is now; there must be one.
    [[nodiscard]] BuildRequest request() const;
    /// Rises with each change to the subject's text, headers or options.
    [[nodiscard]] quint64 revision() const { return results_.value(subject_).revision; }

    [[nodiscard]] QList<TargetState> targets() const;
    [[nodiscard]] qsizetype targetIndex() const;
    /// The selected one; empty before the first build.
    [[nodiscard]] TargetState target() const { return targets().value(targetIndex()); }
    void selectTarget(qsizetype index);
    [[nodiscard]] bool isStale(const Snapshot& snapshot) const;
    /// Of all targets, each once.
    [[nodiscard]] Diagnostics diagnostics() const;

    [[nodiscard]] bool isLive() const { return isLive_; }
    void setLive(bool isLive);
    /// Builds now, also when not live.
    void start();
    /// Runs every stage again, as the system's headers may have changed.
    void rebuild();
    void stop();
    [[nodiscard]] bool isBuilding() const { return job_.isRunning(); }
    [[nodiscard]] bool isIdle() const { return !isBuilding() && !pause_.isActive(); }

Q_SIGNALS:
    void optionsChanged();
    /// New results, another subject or target, or results that have just gone stale.
    void changed();
    void buildingChanged();

private:
    struct Results {
        QList<TargetState> targets;
        qsizetype selected = 0;
        quint64 revision = 1;
        QStringList files; ///< Identities of the headers that it reaches or misses.
        bool readsUnknownFiles = false;
    };

    void follow(Document* document);
    void chooseSubject();
    void setSubject(Document* document);
    void onFileChanged(const QString& identity);
    void invalidate(Document* document, std::chrono::milliseconds pause);
    void accept(qsizetype index, const Snapshot& snapshot);
    void watchFiles();
    void forgetVanishedKernels(const Build& build);

    Documents& documents_;
    Machine& machine_;
    Document* subject_ = nullptr;
    QHash<Document*, Results> results_;
    bool isLive_ = true;
    bool waitsForMachine_ = false;
    QTimer pause_;
    SourceWatcher watcher_;
    LatestJob job_;
};

} // namespace warpdesk
