#include "core/emulator/machine/matrix_descriptor.h"

#include "core/emulator/machine/access.h"
#include "core/emulator/machine/cluster.h"

namespace warpdesk::emulator {
namespace {

constexpr quint32 descriptorAddressMask = 0x3ffff;

/// The address before swizzling, where the lines run along K.
quint32 pieceAlongDepth(const MatrixDescriptor& matrix, quint32 line, quint32 piece) {
    return matrix.start + (line % 8 * matrix.swizzle.span) + (line / 8 * matrix.strideBytes) +
           (piece * (matrix.swizzle.isNone() ? matrix.leadingBytes : Swizzle::pieceBytes));
}

/// The same for a transposed matrix, where a piece holds one element of each of several lines.
quint32 pieceAcrossLines(const MatrixDescriptor& matrix, quint32 depth, quint32 piece) {
    const Swizzle& swizzle = matrix.swizzle;
    if (swizzle.isNone())
        return matrix.start + (piece * matrix.strideBytes) + (depth % 8 * swizzle.span) +
               (depth / 8 * matrix.leadingBytes);
    const quint32 piecesPerRow = swizzle.span / Swizzle::pieceBytes;
    const quint32 rows = 128 / swizzle.atom;
    return matrix.start + (piece % piecesPerRow * Swizzle::pieceBytes) + (piece / piecesPerRow * matrix.leadingBytes) +
           (depth % rows * swizzle.span) + (depth / rows * matrix.strideBytes);
}

} // namespace

std::optional<MatrixDescriptor> readDescriptor(Warp& warp, int lane, quint64 bits, MatrixDescriptor::Format format) {
    const auto field = [&](int first, int width) { return static_cast<quint32>(bits >> first & lowBits(width)); };
    const auto misuse = [&](Problem problem, const char* flaw, const char* remedy) {
        warp.haltForMisuse(problem, lane, fill("gives the matrix descriptor 0x%1, %2", QString::number(bits, 16), flaw),
                           remedy);
        return std::nullopt;
    };
    constexpr std::array spans{16U, 128U, 64U, 32U};
    MatrixDescriptor matrix{field(0, 14) << 4,
                            field(16, 14) << 4,
                            field(32, 14) << 4,
                            {.span = spans[field(62, 2)], .firstLine = field(49, 3)}};
    if (format == MatrixDescriptor::Format::Wgmma)
        return matrix;
    if (field(46, 3) != 1)
        return misuse(Problem::BadDescriptor, "whose bits 46 to 48 are not 1",
                      "The descriptors of tcgen05 differ from those of wgmma: set bit 46.");
    if (field(52, 1) != 0)
        return misuse(Problem::Unsupported, "whose absolute leading address the emulator lacks",
                      "Run this kernel on a GPU.");
    if (field(61, 3) == 1)
        matrix.swizzle = {128, 32, matrix.swizzle.firstLine};
    else if (field(61, 1) != 0)
        return misuse(Problem::BadDescriptor, "which names no swizzle", "Bits 61 to 63 must be 0, 1, 2, 4 or 6.");
    return matrix;
}

std::optional<Factor> locateFactor(Warp& warp, int lane, const MatrixDescriptor& descriptor, Factor factor,
                                   Block& owner, int firstLine) {
    const auto bitsPerPiece = static_cast<int>(8 * Swizzle::pieceBytes);
    const int rows = factor.isTransposed ? factor.depth : factor.lines;
    const int piecesPerRow = (factor.isTransposed ? factor.lines : factor.depth) * factor.slotBits() / bitsPerPiece;
    const Region* const region = warp.memory().in(Space::Shared).find(descriptor.swizzle(descriptor.start));
    const quint32 blockStart = owner.cluster().offsetIn(owner.rank(), 0);
    factor.pieceBytes = Swizzle::pieceBytes;
    factor.pieces.reserve(static_cast<std::size_t>(rows) * piecesPerRow);
    for (int row = 0; row < rows; ++row) {
        for (int piece = 0; piece < piecesPerRow; ++piece) {
            const quint32 plain =
                factor.isTransposed
                    ? pieceAcrossLines(descriptor, row, piece + (firstLine * factor.slotBits() / bitsPerPiece))
                    : pieceAlongDepth(descriptor, firstLine + row, piece);
            const quint32 address = descriptor.swizzle(plain & descriptorAddressMask);
            if (region != nullptr && address >= region->base &&
                address + Swizzle::pieceBytes <= region->base + region->bytes) {
                factor.pieces.push_back(static_cast<quint32>(blockStart + region->offset + (address - region->base)));
                continue;
            }
            warp.halt(
                Problem::BadDescriptor, lane,
                {.kind = Fault::MatrixOutside,
                 .memory = placeOf(warp, Space::Shared, descriptor.start, 0),
                 .numbers = {descriptor.leadingBytes, descriptor.strideBytes, qint64{address} - descriptor.start}});
            return std::nullopt;
        }
    }
    return factor;
}

void tellOfFactor(Warp& warp, const Factor& factor, UnitAccess access) {
    if (!warp.block().isObserved())
        return;
    ByteRuns runs;
    runs.reserve(factor.pieces.size());
    for (const quint32 piece : factor.pieces)
        runs.add(piece, factor.pieceBytes);
    access.runs = runs;
    warp.block().tell(&Observer::onUnitAccess, warp, access);
}

} // namespace warpdesk::emulator
