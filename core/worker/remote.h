#pragma once

#include "core/base/fields.h"

#include <QString>

namespace warpdesk {

/// Another machine, reached by a command that starts a program there.
struct Remote {
    QString name;
    QString command; ///< "ssh gpubox", split as a shell would split it.
    QString worker;  ///< The worker's path there. Empty: "warpdesk-worker", on that machine's PATH.
    WD_FIELDS(name, command, worker)

    bool operator==(const Remote&) const = default;
};

/// A link's status before its login and after its end, where the reason follows.
constexpr auto notConnectedStatus = "Not connected";

} // namespace warpdesk
