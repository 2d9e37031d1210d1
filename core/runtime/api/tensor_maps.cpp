// The driver's calls that make tensor maps.
#include "core/launch/data/tensor_map_bits.h"
#include "core/runtime/runtime.h"

#include <cstring>

namespace warpdesk::runtime {
namespace {

template <typename Number>
QList<qint64> dimensionsAt(const Number* numbers, qint64 count) {
    return numbers != nullptr && count <= TensorMap::highestRank
               ? QList<qint64>(numbers, numbers + std::max<qint64>(count, 0))
               : QList<qint64>();
}

Result<> checkMapOn(Architecture target, const TensorMap& map, const void* place) {
    if (target.number < 90)
        return fail(ErrorKind::BadInput, fill("%1 has no tensor maps.", target),
                    "Run the program for sm_90a or later.");
    if (place == nullptr || addressOf(place) % TensorMap::alignment != 0)
        return fail(ErrorKind::BadInput, "A CUtensorMap must be aligned to 64 bytes.");
    if (target.number < 100 && (map.dataType >= TensorMap::U4 || map.swizzle > TensorMap::Swizzle128))
        return fail(ErrorKind::BadInput, fill("%1 has no such type or swizzle.", target));
    return map.check();
}

} // namespace

WD_CUDA_API(cuTensorMapEncodeTiled, void* place, int dataType, unsigned rank, void* tensor, const quint64* extents,
            const quint64* strides, const quint32* box, const quint32* steps, int interleave, int swizzle,
            int promotion, int fill) {
    return Runtime::call(__func__, [&](Runtime& runtime) {
        const TensorMap map{dataType,
                            static_cast<qint64>(addressOf(tensor)),
                            dimensionsAt(extents, rank),
                            dimensionsAt(strides, qint64{rank} - 1),
                            dimensionsAt(box, rank),
                            dimensionsAt(steps, rank),
                            interleave,
                            swizzle,
                            promotion,
                            fill};
        // The driver would not say which rule is broken.
        if (const Result<> checked = checkMapOn(runtime.reporter.settings().architecture, map, place); !checked)
            return runtime.refuse(cudaErrorInvalidValue, "bad-descriptor", "fails. " + checked.error().text());
        std::memcpy(place, encodeTensorMap(map).constData(), TensorMap::bytes);
        return cudaSuccess;
    });
}

WD_CUDA_API(cuTensorMapReplaceAddress, std::byte* place, void* tensor) {
    return Runtime::call(__func__, [&](Runtime& runtime) {
        if (place == nullptr || addressOf(tensor) % 16 != 0)
            return runtime.refuse(cudaErrorInvalidValue, "bad-descriptor",
                                  "needs a map, and an address that is a multiple of 16.");
        replaceField(std::span<std::byte, TensorMap::bytes>(place, TensorMap::bytes), TensorMapField::Address, 0,
                     addressOf(tensor));
        return cudaSuccess;
    });
}

} // namespace warpdesk::runtime
