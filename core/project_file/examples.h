#pragma once

#include "core/project_file/project.h"

namespace warpdesk {

/// A source that comes with Warpdesk, and how to run and sweep it.
struct Example {
    QString file;
    QString title;
    QByteArray text;
    QList<Architecture> architectures; ///< Empty where any will do.
    LaunchPlans plans;
};

[[nodiscard]] QList<Example> examples();

} // namespace warpdesk
