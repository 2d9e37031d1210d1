#pragma once

#include "ui/workspace/inspection.h"

namespace warpdesk {

class CodeModel;
class Debugging;
class Launches;
class Profiler;
class Programs;
class Runner;
class Sweeper;

/// All of the window's state, with no widget in it. It must outlive the panels, whose jobs use its workers.
struct Workspace {
    explicit Workspace(QSettings& settings);
    ~Workspace();
    Q_DISABLE_COPY_MOVE(Workspace)

    Machine machine;
    Documents documents;
    Databases databases;
    Builder builder{documents, databases, machine};
    Inspection inspection{builder, machine};
    // Never null. Only the few panels that launch kernels need to see these types.
    const std::unique_ptr<Launches> launches;
    const std::unique_ptr<Runner> runner;
    const std::unique_ptr<Profiler> profiler;
    const std::unique_ptr<Sweeper> sweeper;
    const std::unique_ptr<Programs> programs;
    const std::unique_ptr<Debugging> debugging;
    const std::unique_ptr<CodeModel> code; ///< Never null.

    /// Nothing is running or about to: for tests, which then need not sleep.
    [[nodiscard]] bool isIdle() const;
};

} // namespace warpdesk
