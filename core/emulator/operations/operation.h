#pragma once

#include "core/base/result.h"

#include <array>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

/// The instructions that only compute: registers in, registers out.
namespace warpdesk::emulator {

constexpr int warpLanes = 32;

/// One register of a warp. Bits above the register's own width mean nothing, and operations ignore them; a predicate is
/// bit 0.
struct alignas(64) Lanes : std::array<quint64, warpLanes> {};

/// The lowest `count` bits, up to 64.
[[nodiscard]] constexpr quint64 lowBits(unsigned count) {
    return count >= 64 ? ~quint64{0} : (quint64{1} << count) - 1;
}

/// Says how a constant in an operand's place is encoded, and how wide a result is.
enum class OperandType : quint8 { Predicate, Int8, Int16, Int32, Int64, F16, Bf16, F32, F64 };

struct MatrixProduct;

struct Operation {
    /// Computes all 32 lanes, whatever they hold, and never traps. A result may be one of the sources.
    /// A signed integer result of `cvt` is sign-extended to 64 bits, as its register may be wider than its type.
    using Compute = void (*)(const Operation& operation, Lanes* const* results, const Lanes* const* sources);

    enum class Flow : quint8 {
        Lanewise,
        Select,   ///< Lanewise; passes on source 0 where source 2 holds, else source 1.
        WholeWarp ///< All lanes take part, and each result depends on all lanes' sources.
    };

    Compute compute = nullptr;
    /// In the order written, with each register of a "{…}" or a "p|q" in a place of its own. The caller resolves "!p".
    std::vector<OperandType> results;
    std::vector<OperandType> sources;
    bool readsCarry = false;  ///< The carry flag is one more source, after the others.
    bool writesCarry = false; ///< And one more result.
    Flow flow = Flow::Lanewise;
    quint64 modifiers = 0;                        ///< For `compute` alone.
    std::shared_ptr<const MatrixProduct> product; ///< Likewise.
    int multiplyAdds = 0;                         ///< Of a whole warp's product of matrices.
};

/// One operand as it is written.
struct OperandForm {
    int registers = 1;         ///< More for "{a, b}" and "p|q".
    std::string_view selector; ///< "b0" of "%r1.b0", in a video instruction.
    bool isNegated = false;    ///< "-%r1", likewise.
};

/// `opcode` has its modifiers: "fma.rn.ftz.f32". The Error says what about it is not supported.
[[nodiscard]] Result<Operation> decodeOperation(std::string_view opcode, std::span<const OperandForm> operands);

/// The new contents of memory for `atom` and `red`; `c` is for `cas`. Vector forms apply it to each element.
using AtomicOperation = quint64 (*)(quint64 old, quint64 b, quint64 c);
/// An f32 sum flushes subnormal numbers in global memory alone.
[[nodiscard]] Result<AtomicOperation> decodeAtomic(std::string_view opcode, bool isInGlobalMemory);

/// Where `wmma.load` and `wmma.store` keep a matrix. A line is a row or a column, as memory has it.
struct FragmentLayout {
    struct Place {
        int line = 0;
        int offset = 0;
    };

    int elementBytes = 0;
    int registers = 0;  ///< Of 32 bits, or of 64 for f64.
    int lineLength = 0; ///< The default stride.
    /// By lane, then by register, then by the element within the register, lowest first.
    std::vector<Place> places;
};
[[nodiscard]] Result<FragmentLayout> decodeFragmentLayout(std::string_view opcode);

} // namespace warpdesk::emulator
