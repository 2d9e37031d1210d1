#pragma once

#include "core/launch/spec/launch_spec.h"

namespace warpdesk::emulator {

/// Along y and z.
constexpr int maxGridHeight = 65535;
/// That of sm_90, whatever the target.
constexpr qint64 maxSharedBytesPerBlock = qint64{227} << 10;

/// One launch of a kernel of a loaded module.
struct Execution {
    struct Parameter {
        QString name;
        QByteArray bytes; ///< For a pointer, those of its address.
    };

    QString kernel; ///< Its symbol.
    Dim3 grid;
    Dim3 block;
    qint64 dynamicSharedBytes = 0;
    QList<Parameter> parameters;
    Checks checks = Checks::All; ///< With `Bounds` there is no profile either.
    bool wantsFootprint = false;
    std::optional<Dim3> cluster; ///< Empty: the kernel's own, or else none.

    /// How many there are along each axis.
    [[nodiscard]] Dim3 clusters() const {
        const Dim3 size = cluster.value_or(Dim3());
        return {grid.x / size.x, grid.y / size.y, grid.z / size.z};
    }
    /// What messages call a parameter: its name, or else its number.
    [[nodiscard]] QString parameterName(qsizetype index) const {
        return parameters[index].name.isEmpty() ? QString::number(index) : parameters[index].name;
    }
};

} // namespace warpdesk::emulator
