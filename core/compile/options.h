#pragma once

#include "core/base/result.h"

#include <QStringList>

namespace warpdesk {

enum class Compiler { Nvcc, Nvrtc, Clang };

/// "nvcc", "nvrtc" or "clang", as the command line spells them.
[[nodiscard]] QString toString(Compiler compiler);

struct CompileOptions {
    QStringList macros;         ///< "NAME" or "NAME=VALUE".
    QStringList includeFolders; ///< Relative ones count from the source's folder, which is always searched.
    QStringList instantiations; ///< "kernel<32>".
    QStringList extraFlags;     ///< In nvcc's spelling.
    int standard = 17;
    int optimization = 3;
    bool fastMath = false;
    bool debugInfo = false;
    bool lineInfo = true;
    bool assertions = true;
    bool inlining = true;
    bool relocatable = false;
    WD_FIELDS(macros, includeFolders, instantiations, extraFlags, standard, optimization, fastMath, debugInfo, lineInfo,
              assertions, inlining, relocatable)

    bool operator==(const CompileOptions&) const = default;
};

/// The options, checked and sorted by the tool that each concerns.
struct ToolFlags {
    QStringList macros;
    QStringList includeFolders;
    QStringList instantiations;
    QStringList undefinedMacros;
    QStringList systemFolders;
    QStringList preIncludes;
    QStringList nvcc; ///< Safe for the shell that nvcc hands them to.
    QStringList nvrtc;
    QStringList clang;
    QStringList ptxas;
    WD_FIELDS(macros, includeFolders, instantiations, undefinedMacros, systemFolders, preIncludes, nvcc, nvrtc, clang,
              ptxas)

    [[nodiscard]] bool limitsRegisters() const;
};

[[nodiscard]] Result<ToolFlags> toolFlags(const CompileOptions& options);

/// The #define lines for macros written as NAME or NAME=VALUE.
[[nodiscard]] QByteArray macroDefinitions(const QStringList& macros);

} // namespace warpdesk
