#pragma once

#include "core/arch/architecture.h"
#include "core/base/result.h"
#include "core/base/version.h"

#include <QStringList>

namespace warpdesk {

/// One CUDA toolkit, as it described itself. A path is empty where the toolkit lacks that part.
struct Toolkit {
    QString root;
    Version version;
    QString nvcc;
    QString ptxas;
    QString fatbinary;
    QString nvlink;
    QString nvrtcLibrary;
    QString libdevice;
    QStringList includeFolders;
    QStringList libraryFolders;
    QList<Architecture> architectures; ///< Rising.
    Architecture defaultArchitecture;
    std::optional<Version> newestPtx;
    bool emitsX86 = false;

    [[nodiscard]] bool supports(Architecture architecture) const { return architectures.contains(architecture); }
    /// "CUDA 13.0".
    [[nodiscard]] QString name() const;
    /// "13.0".
    [[nodiscard]] Version release() const { return {version.majorPart(), version.minorPart()}; }
    /// The path of lib<name>.so.N, or empty.
    [[nodiscard]] QString findLibrary(const QString& name) const;
};

/// Asks the tools in `root`/bin what they are and what they support.
[[nodiscard]] Result<Toolkit> probeToolkit(const QString& root);

/// The toolkit as it is with another ptxas, whose targets and PTX version then count.
[[nodiscard]] Result<Toolkit> withPtxas(Toolkit toolkit, const QString& ptxas);

} // namespace warpdesk
