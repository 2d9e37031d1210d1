#include "core/emulator/operations/decoders.h"
#include "core/emulator/operations/float_format.h"
#include "core/emulator/operations/fragment.h"
#include "core/emulator/operations/small_floats.h"

namespace warpdesk::emulator {

/// D = A × B + C.
struct MatrixProduct {
    operations::MatrixShape shape;
    operations::Fragment d, a, b, c;
    int count = 1; ///< Of independent products, whose matrices stand one below the other.
    bool saturates = false;
    /// Of A and B, where each has a byte of its fragment to itself.
    std::array<operations::Type, 2> heldInBytes{};
    operations::Type scaleType = operations::Type::None;
    int scales = 0; ///< For each row of A and each column of B.
};

namespace operations {
namespace {

/// By rows, and as large as the largest. Doubles hold every element type, and every integer sum, exactly.
using DenseMatrix = std::array<double, 1024>;

/// Calls `visit` with each element's register, lane, bit offset and index in the matrix. Of elements that a fragment
/// repeats, the first comes last.
template <typename Visit>
void forEachElement(const Fragment& fragment, int columns, Visit visit) {
    const int width = bitsOf(fragment.type);
    const int perRegister = fragment.elementsPerRegister();
    auto cell = fragment.cells.rbegin();
    for (std::size_t lane = warpLanes; lane-- > 0;)
        for (int index = fragment.registers - 1; index >= 0; --index)
            for (int element = perRegister - 1; element >= 0; --element, ++cell) {
                const int place = cell->row * columns + cell->column;
                visit(index, lane, element * width, static_cast<std::size_t>(place));
            }
}

void gatherMatrix(const Fragment& fragment, const Lanes* const* registers, int columns, DenseMatrix& matrix,
                  Type heldInBytes = Type::None) {
    const auto gather = [&](auto valueOf) {
        forEachElement(fragment, columns, [&](int index, std::size_t lane, int shift, std::size_t place) {
            matrix[place] = valueOf((*registers[index])[lane] >> shift);
        });
    };
    const Type type = fragment.type;
    const auto width = static_cast<unsigned>(bitsOf(type));
    if (heldInBytes != Type::None)
        gather(
            [&](quint64 bits) { return widenSmallFloat(heldInBytes, heldInBytes == Type::E2m1 ? bits >> 2 : bits); });
    else if (isSmallFloat(type))
        gather([&](quint64 bits) { return widenSmallFloat(type, bits); });
    else if (type == Type::F64)
        gather([](quint64 bits) { return fromLane<double>(bits); });
    else if (type == Type::F32)
        gather([](quint64 bits) { return fromLane<float>(bits); });
    else if (type == Type::F16)
        gather([](quint64 bits) { return formatOf(Type::F16).widen(bits); });
    else if (isFloat(type))
        gather([&](quint64 bits) { return formatOf(type).widen(type == Type::Tf32 ? bits >> tf32Padding : bits); });
    else
        gather([&](quint64 bits) { return static_cast<double>(extend(bits, width, isSigned(type))); });
}

quint64 accumulatorBits(const MatrixProduct& product, double value) {
    switch (product.d.type) {
    case Type::F64: return toLane(withGpuNan(value));
    case Type::F32: return toLane(withGpuNan(static_cast<float>(value)));
    case Type::F16: return formatOf(Type::F16).narrow(value);
    default: break;
    }
    const auto sum = static_cast<qint64>(value);
    return toLane(product.saturates ? saturate(sum, 32, true) : sum);
}

template <bool fuses>
void accumulateProduct(const MatrixProduct& product, const DenseMatrix& a, const DenseMatrix& b, DenseMatrix& sums) {
    constexpr std::size_t stripe = 8;
    const auto m = static_cast<std::size_t>(product.shape.m);
    const auto n = static_cast<std::size_t>(product.shape.n);
    const auto k = static_cast<std::size_t>(product.shape.k);
    for (std::size_t row = 0; row < m * static_cast<std::size_t>(product.count); ++row)
        for (std::size_t first = 0; first < n; first += stripe) {
            std::array<double, stripe> sum{};
            std::copy_n(&sums[row * n + first], stripe, sum.begin());
            for (std::size_t term = 0; term < k; ++term) {
                const double left = a[row * k + term];
                const double* right = &b[(row / m * k + term) * n + first];
                for (std::size_t column = 0; column < stripe; ++column)
                    sum[column] =
                        fuses ? std::fma(left, right[column], sum[column]) : left * right[column] + sum[column];
            }
            std::ranges::copy(sum, &sums[row * n + first]);
        }
}

/// `sources` has the scales of A, their first byte and which threads of each four hold them; then the same for B.
void scaleFactors(const MatrixProduct& product, const Lanes* const* sources, DenseMatrix& a, DenseMatrix& b) {
    const auto [m, n, k] = product.shape;
    const auto scaleOf = [&](const Lanes* const* scales, quint64 lane, int term) {
        const quint64 byte = ((*scales[1])[0] + (term * product.scales / k)) % 4;
        return widenSmallFloat(product.scaleType, (*scales[0])[lane] >> (8 * byte));
    };
    for (int term = 0; term < k; ++term) {
        for (int row = 0; row < m; ++row)
            a[(row * k) + term] *= scaleOf(sources, (row % 8 * 4) + ((*sources[2])[0] % 2 * 2) + (row / 8), term);
        for (int column = 0; column < n; ++column)
            b[(term * n) + column] *= scaleOf(sources + 3, (column * 4) + ((*sources[5])[0] % 4), term);
    }
}

void computeMatrixProduct(const Operation& operation, Lanes* const* results, const Lanes* const* sources) {
    const MatrixProduct& product = *operation.product;
    DenseMatrix a, b, sums;
    gatherMatrix(product.a, sources, product.shape.k, a, product.heldInBytes[0]);
    gatherMatrix(product.b, sources + product.a.registers, product.shape.n, b, product.heldInBytes[1]);
    gatherMatrix(product.c, sources + product.a.registers + product.b.registers, product.shape.n, sums);
    if (product.scales > 0)
        scaleFactors(product, sources + product.a.registers + product.b.registers + product.c.registers, a, b);
    // Only products of f64 are not exact.
    if (product.d.type == Type::F64)
        accumulateProduct<true>(product, a, b, sums);
    else
        accumulateProduct<false>(product, a, b, sums);
    for (int index = 0; index < product.d.registers; ++index)
        results[index]->fill(0);
    forEachElement(product.d, product.shape.n, [&](int index, std::size_t lane, int shift, std::size_t place) {
        (*results[index])[lane] |= accumulatorBits(product, sums[place]) << shift;
    });
}

/// The types of D, A, B and C.
using ProductTypes = std::array<Type, 4>;

bool goTogether(const ProductTypes& types) {
    const auto [d, a, b, c] = types;
    if (bitsOf(a) != bitsOf(b) || isFloat(a) != isFloat(b) || (bitsOf(a) > 8 && a != b))
        return false;
    if (isOneOf(a, Type::F16, Type::E4m3, Type::E5m2))
        return isOneOf(d, Type::F16, Type::F32) && isOneOf(c, Type::F16, Type::F32);
    if (isOneOf(a, Type::Bf16, Type::Tf32, Type::E2m1))
        return d == Type::F32 && c == d;
    return d == (a == Type::F64 ? Type::F64 : Type::S32) && c == d;
}

/// The kinds of sm_120. Elements that have a byte to themselves get the fragments of e4m3.
bool takeKind(Opcode& opcode, ProductTypes& types, MatrixProduct& product) {
    enum Kind : quint8 { F8f6f4, Mxf8f6f4, Mxf4, Mxf4nvf4 };
    const std::optional<int> kind =
        opcode.takeOneOf({"kind::f8f6f4", "kind::mxf8f6f4", "kind::mxf4", "kind::mxf4nvf4"});
    if (!kind)
        return !isSmallFloat(types[1]) && opcode.typeCount() <= 4;
    for (std::size_t side = 0; side < 2 && kind <= Mxf8f6f4; ++side)
        if (isOneOf(types[side + 1], Type::E2m1, Type::E2m3, Type::E3m2))
            product.heldInBytes[side] = std::exchange(types[side + 1], Type::E4m3);
    if (product.shape.k * bitsOf(types[1]) != 256 || !isFloat(types[1]) || bitsOf(types[1]) != (kind >= Mxf4 ? 4 : 8))
        return false;
    if (kind == F8f6f4)
        return opcode.typeCount() == 4;
    const std::optional<int> size = opcode.takeOneOf({"scale_vec::1X", "scale_vec::2X", "scale_vec::4X"});
    product.scales = 1 << size.value_or(kind == Mxf8f6f4 ? 0 : 1);
    product.scaleType = opcode.type(4);
    return opcode.take("block_scale") && opcode.typeCount() == 5 && (product.scales == 1) == (kind == Mxf8f6f4) &&
           (product.scaleType == Type::Ue8m0 || (product.scaleType == Type::Ue4m3 && product.scales == 4));
}

bool hasOperandsOf(const Opcode& opcode, const MatrixProduct& product) {
    std::vector counts{product.d.registers, product.a.registers, product.b.registers, product.c.registers};
    if (product.scales > 0)
        counts.insert(counts.end(), {1, 2, 1, 2});
    return std::ranges::equal(opcode.operands(), counts, {}, &OperandForm::registers);
}

std::optional<MatrixProduct> takeMatrixProduct(Opcode& opcode) {
    const bool isWmma = opcode.name() == "wmma";
    const std::optional<MatrixShape> shape = takeMatrixShape(opcode);
    const std::optional<int> orderOfA = opcode.takeOneOf({"row", "col"});
    const std::optional<int> orderOfB = opcode.takeOneOf({"row", "col"});
    const bool impliesF16 = isWmma && opcode.typeCount() == 2;
    ProductTypes types = impliesF16 ? ProductTypes{opcode.type(0), Type::F16, Type::F16, opcode.type(1)}
                                    : ProductTypes{opcode.type(0), opcode.type(1), opcode.type(2), opcode.type(3)};
    MatrixProduct product{.shape = shape.value_or(MatrixShape())};
    if (!shape || !orderOfA || !orderOfB || !takeKind(opcode, types, product) || !goTogether(types) ||
        !opcode.take("sync") || (isWmma && !opcode.take("mma")))
        return {};
    opcode.take("aligned");
    if (types[0] == Type::F64)
        opcode.take("rn");

    product.saturates = types[0] == Type::S32 && opcode.take("satfinite");
    if (!isWmma && types[1] == Type::F16 && *shape == MatrixShape{8, 8, 4})
        product.count = 4;
    else if (!isWmma && (orderOfA != 0 || orderOfB != 1))
        return {};
    const std::array fragments{&product.d, &product.a, &product.b, &product.c};
    constexpr std::array roles{MatrixRole::Accumulator, MatrixRole::A, MatrixRole::B, MatrixRole::Accumulator};
    const std::array isColumnMajor{false, orderOfA == 1, orderOfB == 1, false};
    for (std::size_t index = 0; index < fragments.size(); ++index) {
        std::optional<Fragment> fragment =
            product.count > 1 ? quadPairFragment(roles[index], types[index], isColumnMajor[index])
                              : (isWmma ? wmmaFragment : mmaFragment)(*shape, roles[index], types[index]);
        if (!fragment)
            return {};
        *fragments[index] = std::move(*fragment);
    }
    return hasOperandsOf(opcode, product) ? std::optional(std::move(product)) : std::nullopt;
}

} // namespace

Decoded decodeMatrixProduct(Opcode& opcode) {
    std::optional<MatrixProduct> product = takeMatrixProduct(opcode);
    if (!product)
        return {};
    Operation operation{.compute = computeMatrixProduct, .flow = Operation::Flow::WholeWarp};
    for (const Fragment* fragment : {&product->d, &product->a, &product->b, &product->c}) {
        std::vector<OperandType>& operands = fragment == &product->d ? operation.results : operation.sources;
        operands.insert(operands.end(), static_cast<std::size_t>(fragment->registers),
                        bitsOf(fragment->type) < 32 ? OperandType::Int32 : operandTypeOf(fragment->type));
    }
    for (int side = 0; product->scales > 0 && side < 2; ++side)
        operation.sources.insert(operation.sources.end(), {OperandType::Int32, OperandType::Int16, OperandType::Int16});
    operation.multiplyAdds = product->count * product->shape.m * product->shape.n * product->shape.k;
    operation.product = std::make_shared<const MatrixProduct>(std::move(*product));
    return operation;
}

} // namespace operations
} // namespace warpdesk::emulator
