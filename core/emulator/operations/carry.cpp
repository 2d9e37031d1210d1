#include "core/emulator/operations/decoders.h"
#include "core/emulator/operations/integer.h"

namespace warpdesk::emulator::operations {
namespace {

enum class CarryTerms : quint8 { Sum, Difference, LowProduct, HighProduct };

/// As on a GPU, a difference is a + ~b + 1, and so leaves the flag set where it did not borrow.
template <typename Integer>
void computeWithCarry(const Operation& operation, Lanes* const* results, const Lanes* const* sources) {
    const auto terms = modeOf<CarryTerms>(operation);
    const std::size_t count = operation.sources.size();
    for (std::size_t lane = 0; lane < warpLanes; ++lane) {
        const auto source = [&](std::size_t index) { return fromLane<Integer>((*sources[index])[lane]); };
        auto first = static_cast<BitsOf<Integer>>(source(0));
        auto second = static_cast<BitsOf<Integer>>(source(count - 1));
        if (terms == CarryTerms::Difference)
            second = ~second;
        else if (terms == CarryTerms::LowProduct)
            first *= static_cast<BitsOf<Integer>>(source(1));
        else if (terms == CarryTerms::HighProduct)
            first = static_cast<BitsOf<Integer>>(highProduct(source(0), source(1)));
        const bool carry = operation.readsCarry ? ((*sources[count])[lane] & 1) != 0 : terms == CarryTerms::Difference;
        const auto sum = DoubleWidth<BitsOf<Integer>>{first} + second + carry;
        (*results[0])[lane] = static_cast<quint64>(sum);
        if (operation.writesCarry)
            (*results[1])[lane] = static_cast<quint64>(sum >> widthOf<Integer>);
    }
}

} // namespace

Decoded decodeCarry(Opcode& opcode, bool writesCarry) {
    const std::string_view name = opcode.name();
    auto terms = CarryTerms::Sum;
    if (name == "sub" || name == "subc")
        terms = CarryTerms::Difference;
    else if ((name == "mad" || name == "madc") && opcode.take("lo"))
        terms = CarryTerms::LowProduct;
    else if ((name == "mad" || name == "madc") && opcode.take("hi"))
        terms = CarryTerms::HighProduct;
    else if (name != "add" && name != "addc")
        return {};
    return forInteger(opcode.type(), [&]<typename T>(T) -> Decoded {
        if constexpr (sizeof(T) == 2)
            return {};
        else
            return Operation{.compute = computeWithCarry<T>,
                             .results = {operandTypeFor<T>()},
                             .sources = std::vector(name.starts_with("mad") ? 3 : 2, operandTypeFor<T>()),
                             .readsCarry = name.ends_with('c'),
                             .writesCarry = writesCarry,
                             .modifiers = toModifiers(terms)};
    });
}

} // namespace warpdesk::emulator::operations
