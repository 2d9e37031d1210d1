#pragma once

#include "core/examine/file_code.h"
#include "core/inspect/binary/cudafy.h"
#include "core/inspect/sass/mix.h"

namespace warpdesk {

struct FileContentsRequest {
    FileToBuild file; ///< Of a binary, only the images for its architectures are listed, if it has any.
    QString kernel;   ///< Empty: all.
    bool wantsSass = false;
    bool wantsLoops = false;
};

struct ListedLoop {
    std::optional<SourceLine> place; ///< Nothing without line information.
    int depth = 1;
    int instructions = 0;
    bool isMain = false;
    QList<MixGroup> mix;
};

struct ListedImage {
    InputImage input;
    QList<ImageKernel> kernels;
    std::optional<QByteArray> sass;          ///< Of a cubin, if that was asked for.
    QHash<QString, QList<ListedLoop>> loops; ///< Likewise; by kernel.
};

struct FileContents {
    QList<ListedImage> images; ///< If disassembling failed, those up to the one at fault.
    std::optional<CudafyModule> cudafy;
    Remarks remarks;
};

/// Lists the modules and kernels of PTX, a binary, a CUDAfy module, or what a source builds to.
[[nodiscard]] FileContents inspectFile(const FileContentsRequest& request, MachineSurvey& survey, Pipeline& pipeline);

} // namespace warpdesk
