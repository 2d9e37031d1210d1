#pragma once

#include <QString>

#include <optional>

/// What the compilers' flags mean to a build of device code.
namespace warpdesk {

/// Whose spelling a command has. clang's also serves for GCC.
enum class Dialect { Nvcc, Clang };

enum class FlagRole {
    Macro,
    Undefine,
    Folder,
    SystemFolder,
    Preinclude,
    Standard,
    Architecture,
    Code,
    GenerateCode,
    OptionsFile,
    HostFlags,
    PtxasFlags,
    CudafeFlags,
    LinkTimeOptimization,
    ForwardUnknown,
    Kept,    ///< Harmless, and it may change device code or its diagnostics.
    Dropped, ///< It concerns only outputs, dependency files, linking or how the compiler reports.
    Program, ///< Its value names a program or a folder of them.
    Guarded,
    Unknown,
};

struct RecognizedFlag {
    QString name; ///< What nvcc calls it.
    FlagRole role = FlagRole::Unknown;
    std::optional<QString> value; ///< Empty while that is still to come in the next word.
};

[[nodiscard]] RecognizedFlag lookUpFlag(const QString& word, Dialect dialect);

/// Kept, Dropped or Unknown, for one word that is meant for the host compiler, ptxas or cudafe++.
[[nodiscard]] FlagRole roleOfHostFlag(const QString& word);
[[nodiscard]] FlagRole roleOfPtxasFlag(const QString& word);
[[nodiscard]] FlagRole roleOfCudafeFlag(const QString& word);

} // namespace warpdesk
