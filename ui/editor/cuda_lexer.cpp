#include "ui/editor/cuda_lexer.h"

#include "ui/editor/preferences.h"
#include "ui/editor/vocabulary.h"
#include "ui/theme/theme.h"

namespace warpdesk {

CudaLexer::CudaLexer(QObject* parent) : QsciLexerCPP(parent) {
    const Theme& colours = theme();
    setDefaultFont(editorFont());
    setDefaultPaper(colours.base);
    setDefaultColor(colours.text);
    setFont(editorFont());
    setPaper(colours.base);
    setColor(colours.text);
    const auto colour = [this](const QColor& with, std::initializer_list<int> styles) {
        for (const int style : styles)
            setColor(with, style);
    };
    colour(colours.comment, {Comment, CommentLine, CommentDoc, CommentLineDoc, CommentDocKeyword,
                             CommentDocKeywordError, PreProcessorComment, PreProcessorCommentLineDoc});
    colour(colours.string, {DoubleQuotedString, SingleQuotedString, RawString, UnclosedString});
    colour(colours.number, {Number, UserLiteral});
    colour(colours.keyword, {Keyword});
    colour(colours.type, {KeywordSet2});
    colour(colours.builtin, {GlobalClass});
    colour(colours.label, {PreProcessor});
    setFoldCompact(false);
    setStylePreprocessor(true);
}

void CudaLexer::refreshProperties() {
    QsciLexerCPP::refreshProperties();
    // The lexer does not know the build's macros, so it must not grey out any #if.
    Q_EMIT propertyChanged("lexer.cpp.track.preprocessor", "0");
}

const char* CudaLexer::keywords(int set) const {
    switch (set) {
    case 1:
        return "alignas alignof asm auto break case catch class concept const const_cast consteval constexpr "
               "continue decltype default delete do else enum explicit extern false for friend goto if inline "
               "mutable namespace new noexcept nullptr operator private protected public reinterpret_cast requires "
               "return sizeof static static_assert static_cast struct switch template this throw true try typedef "
               "typename union using virtual volatile while __global__ __device__ __host__ __shared__ __constant__ "
               "__managed__ __restrict__ __forceinline__ __noinline__ __launch_bounds__ __maxnreg__ "
               "__cluster_dims__ __grid_constant__ __align__ __kernel __global __local __constant __private";
    case 2:
        return "bool char double float int long short signed unsigned void size_t int8_t int16_t int32_t int64_t "
               "uint8_t uint16_t uint32_t uint64_t dim3 uint uchar ulong half half2 __half __half2 __nv_bfloat16 "
               "__nv_bfloat162 char4 uchar4 int2 int3 int4 uint2 uint3 uint4 float2 float3 float4 double2 double3 "
               "double4 cudaError_t cudaStream_t";
    // The lexer asks the sets above first, so the qualifiers and types among these keep their colours.
    case 4: {
        static const QByteArray builtIns =
            (knownWords(Language::Cuda).keys() + knownWords(Language::OpenCl).keys()).join(' ').toUtf8();
        return builtIns.constData();
    }
    default: return nullptr;
    }
}

} // namespace warpdesk
