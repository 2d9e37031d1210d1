#pragma once

#include "core/build/request/request.h"
#include "core/launch/spec/launch_spec.h"

namespace warpdesk {

/// How to run a source as a whole program.
struct ProgramPlan {
    QStringList arguments;
    QString input;         ///< The text of its standard input.
    QString workingFolder; ///< Empty: the source's folder.
    QStringList sources;   ///< The others.
    QStringList libraries; ///< As after -l.
    QStringList libraryFolders;

    bool operator==(const ProgramPlan&) const = default;
};

/// How to run a source and its kernels.
struct LaunchPlans {
    QList<LaunchSpec> launches;      ///< At most one for each kernel.
    QMap<QString, SweepPlan> sweeps; ///< By the launch's kernel.
    ProgramPlan program;

    bool operator==(const LaunchPlans&) const = default;
};

/// A source, with how to build and run it. Relative include folders and paths in the plans count from its folder.
struct Project {
    QString source;
    BuildOptions options;
    LaunchPlans plans;
    /// A file can name both a GPU and an OpenCL device. This is the one that its source cannot use, kept to be written
    /// back.
    std::optional<DeviceId> unusedDevice;

    bool operator==(const Project&) const = default;
};

} // namespace warpdesk
