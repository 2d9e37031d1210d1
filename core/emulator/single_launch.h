#pragma once

#include "core/emulator/emulator.h"
#include "core/launch/data/argument.h"
#include "core/launch/data/tensor_map.h"

namespace warpdesk::emulator {

/// A launch that brings its own memory, and leaves nothing behind.
struct Launch {
    struct Parameter {
        QString name;
        QByteArray bytes;      ///< The value, or what the buffer holds at the start.
        bool isBuffer = false; ///< The kernel gets the buffer's address.
        /// For a buffer that is no parameter itself. These come last.
        std::optional<PointerPlace> pointer;
    };

    QString kernel; ///< Its symbol.
    Dim3 grid;
    Dim3 block;
    qint64 dynamicSharedBytes = 0;
    QList<Parameter> parameters;
    QMap<QString, QByteArray> symbols; ///< Written over the start of these module variables.
    Checks checks = Checks::All;       ///< With `Bounds` there is no profile either.
    std::optional<Dim3> cluster;
    QList<PassedTensorMap> tensorMaps; ///< In values, each with the address 0 and a buffer that points there.
};

/// Loads the module into a new address space, executes the launch there, and gives the buffers back.
[[nodiscard]] Result<Outcome> emulate(const ptx::Module& module, Launch launch, const RunLimits& limits);

} // namespace warpdesk::emulator
