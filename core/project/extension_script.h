#pragma once

#include <QStringList>

#include <optional>

namespace warpdesk {

/// What a setup.py, or a script that calls PyTorch's load(), spells out about an extension.
struct ExtensionScript {
    QString path;
    QString name;        ///< The extension's; empty if the script computes it.
    QStringList flags;   ///< For nvcc: the harmless ones that hold whatever the script decides at run time.
    QStringList leftOut; ///< The others, as they are written.
};

/// The nearest script that names `source`, in its folder or above it within `projectFolder`, or among the modules that
/// a setup.py there imports. Scripts are read as text and never run.
[[nodiscard]] std::optional<ExtensionScript> findExtensionScript(const QString& source, const QString& projectFolder);

} // namespace warpdesk
