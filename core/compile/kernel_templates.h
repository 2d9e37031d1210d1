#pragma once

#include <QStringList>

namespace warpdesk {

struct KernelTemplate {
    QString name;
    QString parameters; ///< "typename T, int Tile".
    QString example;    ///< A guess at an instantiation: "transpose<float, 32>".
    QString file;
    int line = 0;
};

/// The `__global__` templates that the user's files declare, found by their spelling.
[[nodiscard]] QList<KernelTemplate> findKernelTemplates(const QStringList& paths, const QList<QByteArray>& texts);

} // namespace warpdesk
