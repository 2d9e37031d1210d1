#pragma once

#include <QStringList>

namespace warpdesk {

/// One thing that a database says about how a source is compiled.
struct Setting {
    enum class Kind {
        Macro,        ///< "NAME" or "NAME=VALUE".
        Folder,       ///< An absolute path, for -I.
        SystemFolder, ///< The same for -isystem.
        Standard,     ///< "20".
        Target,       ///< "sm_90a", "native", "all" or "all-major".
        Flag,         ///< One word in nvcc's spelling, such as "-maxrregcount=64".
        GuardedFlag,  ///< The same, but it could start a program or write a file, so it needs the user's consent.
    };

    Kind kind = Kind::Flag;
    QString value;
    QString origin; ///< The path of the database, or of the options file that spelled it.

    bool operator==(const Setting&) const = default;
};

/// "-DN=4", "-isystem /opt/include", "-std=c++20": as one would write it for nvcc.
[[nodiscard]] QStringList wordsOf(const Setting& setting);

} // namespace warpdesk
