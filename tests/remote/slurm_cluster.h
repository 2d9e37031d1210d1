#pragma once

#include "tests/remote/far_side.h"

namespace warpdesk::test {

/// A real Slurm of one node with two make-believe GPUs. srun listens on every address, so this moves the calling
/// thread, and all that it starts from then on, into a network that has loopback alone. That needs root.
class SlurmCluster {
public:
    SlurmCluster() = default;
    ~SlurmCluster();
    Q_DISABLE_COPY_MOVE(SlurmCluster)

    /// Empty if it can start here.
    [[nodiscard]] static QString obstacle();
    [[nodiscard]] Result<> start();

    [[nodiscard]] Remote remote(const QString& name, int gpus = 1) const;
    /// "ID STATE" of each job that waits or runs; with `alsoEnded`, of all so far.
    [[nodiscard]] static QStringList jobs(bool alsoEnded = false);

    FarFolder folder;

private:
    Files files_;
    std::vector<std::unique_ptr<ChildProcess>> daemons_;
};

} // namespace warpdesk::test
