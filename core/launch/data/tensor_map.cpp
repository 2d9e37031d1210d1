#include "core/launch/data/tensor_map.h"

#include <QtEndian>

#include <array>

namespace warpdesk {
namespace {

constexpr qint64 mostBoxBytes = qint64{228} << 10;

template <typename... Arguments>
tl::unexpected<Error> brokenRule(const char* words, const Arguments&... arguments) {
    return fail(ErrorKind::BadInput, fill(words, arguments...));
}

Result<> checkDimension(const TensorMap& map, qsizetype dimension, qint64 alignment) {
    if (map.extents[dimension] < 1 || map.extents[dimension] > qint64{1} << 32)
        return brokenRule("The tensor has an extent of %1. It must be from 1 to 2^32.", map.extents[dimension]);
    if (map.box[dimension] < 1 || map.box[dimension] > 256)
        return brokenRule("The box has an extent of %1. It must be from 1 to 256.", map.box[dimension]);
    if (map.elementSteps[dimension] < 1 || map.elementSteps[dimension] > 8)
        return brokenRule("The box has a step of %1. It must be from 1 to 8.", map.elementSteps[dimension]);
    if (const qint64 stride = map.strides.value(dimension); stride % alignment != 0 || stride >> 40 != 0)
        return brokenRule("The tensor has a stride of %1 bytes. It must be a multiple of %2, below 2^40.", stride,
                          alignment);
    return {};
}

} // namespace

int TensorMap::elementBits() const {
    constexpr std::array bits{8, 16, 32, 32, 64, 64, 16, 32, 64, 16, 32, 32, 32, 4, 4, 6};
    return bits[static_cast<std::size_t>(dataType)];
}

TensorMap PassedTensorMap::placedIn(const QByteArray& holder) const {
    TensorMap placed = map;
    if (placed.address == 0)
        placed.address = qFromUnaligned<qint64>(holder.constData() + offset);
    return placed;
}

Result<> TensorMap::check() const {
    if (!hasOneRank())
        return brokenRule("The tensor has %1. It may have 1 to 5, and its box must have as many.",
                          counted(extents.size(), "dimension"));
    const auto isAmong = [](int value, int last) { return value >= 0 && value <= last; };
    if (!isAmong(dataType, U6Padded) || !isAmong(interleave, 2) || !isAmong(swizzle, Swizzle128By64) ||
        !isAmong(l2Promotion, 3) || !isAmong(outOfBoundsFill, 1))
        return fail(ErrorKind::BadInput, "Its type, interleave, swizzle, promotion or fill is none that CUDA has.");
    const qint64 unit = interleave == 2 || isPadded() ? 32 : 16;
    if (address % unit != 0)
        return brokenRule("The tensor's address is not a multiple of %1.", unit);
    qint64 boxBits = elementBits();
    for (qsizetype dimension = 0; dimension < extents.size(); ++dimension) {
        WD_TRY(checkDimension(*this, dimension, unit));
        boxBits *= box[dimension] / elementSteps[dimension];
    }
    if (boxBits > 8 * mostBoxBytes)
        return brokenRule("The box takes %1, which is more than any shared memory.", byteSize(boxBits / 8));
    if (outOfBoundsFill != 0 && !isFloat())
        return fail(ErrorKind::BadInput, "Only a tensor of floats can be filled with NaN.");
    if (isPadded() && (box[0] != 128 || extents[0] % 128 != 0))
        return fail(ErrorKind::BadInput, "A row of padded elements has 128 in the box, and a multiple in the tensor.");
    if (interleave != 0)
        return extents.size() >= 3 ? Result<>()
                                   : fail(ErrorKind::BadInput, "An interleaved tensor has 3 to 5 dimensions.");
    const qint64 rowBits = box[0] * elementBits();
    if (rowBits % 128 != 0)
        return brokenRule("A row of the box takes %1. It must be a multiple of 16.", counted(rowBits / 8, "byte"));
    if (swizzle != NoSwizzle && rowBits / 8 > swizzleSpan())
        return brokenRule("A row of the box takes %1 bytes, which is more than the swizzle's %2.", rowBits / 8,
                          swizzleSpan());
    return {};
}

} // namespace warpdesk
