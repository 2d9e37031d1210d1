#include "core/emulator/instructions/product_descriptor.h"

namespace warpdesk::emulator {
namespace {

using ProductKind = TensorProductForm::Kind;

operations::Type factorTypeOf(ProductKind kind, quint32 code) {
    using enum operations::Type;
    using Types = std::array<operations::Type, 8>;
    switch (kind) {
    case ProductKind::F16: return Types{F16, Bf16}[code];
    case ProductKind::Tf32: return Types{None, None, Tf32}[code];
    case ProductKind::I8: return Types{U8, S8}[code];
    case ProductKind::F8f6f4:
    case ProductKind::Mxf8f6f4: return Types{E4m3, E5m2, None, E2m3, E3m2, E2m1}[code];
    default: return Types{None, E2m1}[code];
    }
}

bool hasTypes(const ProductDescriptor& product, ProductKind kind) {
    using enum operations::Type;
    const auto [d, a, b] = std::tuple(product.accumulation.type, product.a.type, product.b.type);
    if (a == None || b == None || (kind == ProductKind::F16 && a != b))
        return false;
    if (kind == ProductKind::I8)
        return d == S32;
    return d == F32 || (d == F16 && (a == F16 || kind == ProductKind::F8f6f4));
}

bool hasShape(const ProductDescriptor& product, const TensorProductForm& form) {
    const int rows = product.a.lines / form.blocks;
    const int columns = product.b.lines;
    const bool isInteger = form.kind == ProductKind::I8;
    const bool needsSixteens =
        (isInteger && (columns > 32 || form.blocks == 2)) || (product.b.isTransposed && product.b.slotBits() == 8);
    return (rows == 128 || (rows == 64 && (!form.isScaled() || form.blocks == 2))) && columns > 0 && columns <= 256 &&
           columns % (form.blocks * (needsSixteens ? 16 : 8)) == 0;
}

} // namespace

Result<ProductDescriptor> readProductDescriptor(quint32 bits, const TensorProductForm& form) {
    using enum operations::Type;
    const auto field = [&](int first, int width) { return static_cast<int>(bits >> first & lowBits(width)); };
    const bool isPacked = form.kind >= ProductKind::Mxf4;
    if (field(2, 1) != 0 || (isPacked && field(31, 1) != 0))
        return fail(ErrorKind::Rejected,
                    fill("asks for %1, which the emulator lacks", field(2, 1) != 0 ? "a sparse product" : "a K of 96"),
                    "Run this kernel on a GPU.");
    const auto factorOf = [&](int code, int lines, int isTransposed) {
        Factor factor{factorTypeOf(form.kind, code), lines, 0, isTransposed != 0};
        factor.isPadded = !isPacked && bitsOf(factor.type) < 8;
        factor.depth = 256 / std::max(factor.slotBits(), 1);
        return factor;
    };
    ProductDescriptor product{
        factorOf(field(7, 3), form.isScaled() ? field(27, 2) << 7 : field(24, 5) << 4, field(15, 1)),
        factorOf(field(10, 3), field(17, 6) << 3, field(16, 1)),
        {.type = form.isScaled() ? F32 : std::array{F16, F32, S32, None}[field(4, 2)],
         .saturates = form.kind == ProductKind::I8 && field(3, 1) != 0},
        field(13, 1) != field(14, 1)};
    if (!hasTypes(product, form.kind))
        return fail(ErrorKind::BadInput, "has types that this kind of product lacks",
                    "Bits 4 and 5 give the type of D, 7 to 9 that of A, and 10 to 12 that of B.");
    if (!hasShape(product, form))
        return fail(ErrorKind::BadInput,
                    fill("has an M of %1 and an N of %2, which this product lacks", product.a.lines, product.b.lines),
                    "Bits 24 to 28 hold M / 16, and bits 17 to 22 N / 8.");
    if ((product.a.isTransposed && bitsOf(product.a.type) < 8) ||
        (product.b.isTransposed && bitsOf(product.b.type) < 8))
        return fail(ErrorKind::BadInput, "transposes elements of 4 or 6 bits", "Keep those along K.");
    if (!form.isScaled())
        return product;
    product.scaleType = field(23, 1) != 0 ? Ue8m0 : Ue4m3;
    product.firstScaleOfA = field(29, 2);
    product.firstScaleOfB = field(4, 2);
    if ((product.scaleType == Ue4m3 && form.scales != 4) || product.firstScaleOfA % form.scales != 0 ||
        product.firstScaleOfB % form.scales != 0)
        return fail(ErrorKind::BadInput, "has a type or a place for its scales that their count does not allow",
                    "Bit 23 is set for ue8m0. Bits 29 and 30, and 4 and 5, hold multiples of the count.");
    if (product.a.lines / form.blocks == 64)
        return fail(ErrorKind::Rejected, "asks for scales with 64 rows in each block, which the emulator lacks",
                    "Run this kernel on a GPU.");
    return product;
}

} // namespace warpdesk::emulator
