#include "core/emulator/operations/decoders.h"
#include "core/emulator/operations/float_format.h"
#include "core/emulator/operations/fragment.h"

namespace warpdesk::emulator {

/// D = A × B + C.
struct MatrixProduct {
    operations::MatrixShape shape;
    operations::Fragment d, a, b, c;
    int count = 1; ///< Of independent products, whose matrices stand one below the other.
    bool saturates = false;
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

void gatherMatrix(const Fragment& fragment, const Lanes* const* registers, int columns, DenseMatrix& matrix) {
    const auto gather = [&](auto valueOf) {
        forEachElement(fragment, columns, [&](int index, std::size_t lane, int shift, std::size_t place) {
            matrix[place] = valueOf((*registers[index])[lane] >> shift);
        });
    };
    const Type type = fragment.type;
    const auto width = static_cast<unsigned>(bitsOf(type));
    if (type == Type::F64)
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

void computeMatrixProduct(const Operation& operation, Lanes* const* results, const Lanes* const* sources) {
    const MatrixProduct& product = *operation.product;
    DenseMatrix a, b, sums;
    gatherMatrix(product.a, sources, product.shape.k, a);
    gatherMatrix(product.b, sources + product.a.registers, product.shape.n, b);
    gatherMatrix(product.c, sources + product.a.registers + product.b.registers, product.shape.n, sums);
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
    if (isOneOf(a, Type::Bf16, Type::Tf32))
        return d == Type::F32 && c == d;
    return d == (a == Type::F64 ? Type::F64 : Type::S32) && c == d;
}

std::optional<MatrixProduct> takeMatrixProduct(Opcode& opcode) {
    const bool isWmma = opcode.name() == "wmma";
    const std::optional<MatrixShape> shape = takeMatrixShape(opcode);
    const std::optional<int> orderOfA = opcode.takeOneOf({"row", "col"});
    const std::optional<int> orderOfB = opcode.takeOneOf({"row", "col"});
    const bool impliesF16 = isWmma && opcode.typeCount() == 2;
    const ProductTypes types = impliesF16
                                   ? ProductTypes{opcode.type(0), Type::F16, Type::F16, opcode.type(1)}
                                   : ProductTypes{opcode.type(0), opcode.type(1), opcode.type(2), opcode.type(3)};
    if (!shape || !orderOfA || !orderOfB || opcode.typeCount() > 4 || !goTogether(types) || !opcode.take("sync") ||
        (isWmma && !opcode.take("mma")))
        return {};
    opcode.take("aligned");
    if (types[0] == Type::F64)
        opcode.take("rn");

    MatrixProduct product{.shape = *shape, .saturates = types[0] == Type::S32 && opcode.take("satfinite")};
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
        if (!fragment || opcode.operands().size() != 4 || opcode.operands()[index].registers != fragment->registers)
            return {};
        *fragments[index] = std::move(*fragment);
    }
    return product;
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
    operation.product = std::make_shared<const MatrixProduct>(std::move(*product));
    return operation;
}

} // namespace operations
} // namespace warpdesk::emulator
