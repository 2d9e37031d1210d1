#include "core/emulator/operations/operation.h"

#include "core/emulator/operations/decoders.h"
#include "core/emulator/operations/small_floats.h"

#include <algorithm>
#include <map>

namespace warpdesk::emulator {
namespace operations {
namespace {

Decoded decodeArithmetic(Opcode& opcode) {
    if (!isFloat(opcode.type()))
        return opcode.take("cc") ? decodeCarry(opcode, true) : decodeIntegerArithmetic(opcode);
    if (opcode.take("approx"))
        return decodeApproximation(opcode);
    return isHalf(opcode.type()) ? decodeHalfArithmetic(opcode) : decodeFloatArithmetic(opcode);
}

Decoded decodeUnrounded(Opcode& opcode) {
    return isFloat(opcode.type()) ? decodeFloatExact(opcode) : decodeIntegerArithmetic(opcode);
}

Decoded decodeWithCarryIn(Opcode& opcode) {
    return decodeCarry(opcode, opcode.take("cc"));
}

Decoded decodeConversion(Opcode& opcode) {
    if (opcode.take("pack"))
        return decodePack(opcode);
    if (opcode.typeCount() != 2)
        return {};
    if (isSmallFloat(elementOf(opcode.type(0))) || isSmallFloat(elementOf(opcode.type(1))))
        return decodeSmallFloatConversion(opcode);
    return isFloat(opcode.type(0)) || isFloat(opcode.type(1)) ? decodeFloatConversion(opcode)
                                                              : decodeIntegerConversion(opcode);
}

struct Family {
    Decoded (*decode)(Opcode&) = nullptr;
    std::size_t types = 0; ///< 0 where the decoder counts them.
};

const std::map<std::string_view, Family>& familiesByName() {
    static const auto families = [] {
        std::map<std::string_view, Family> byName;
        const auto add = [&](Family family, std::initializer_list<std::string_view> names) {
            for (const std::string_view name : names)
                byName[name] = family;
        };
        add({decodeArithmetic, 1}, {"add", "sub", "mul", "mad", "fma", "div", "rem", "mul24", "mad24", "sad", "rcp",
                                    "sqrt", "rsqrt", "sin", "cos", "lg2", "ex2", "tanh"});
        add({decodeUnrounded, 1}, {"abs", "neg", "min", "max", "copysign", "testp"});
        add({decodeWithCarryIn, 1}, {"addc", "subc", "madc"});
        add({decodeDotProduct, 2}, {"dp4a", "dp2a"});
        add({decodeLogic, 1}, {"and", "or", "xor", "not", "cnot", "lop3"});
        add({decodeShift, 1}, {"shl", "shr", "shf"});
        add({decodePermute, 1}, {"prmt"});
        add({decodeBitField, 1}, {"popc", "clz", "brev", "bfind", "bfe", "bfi", "bmsk", "szext", "fns"});
        add({decodeComparison, 1}, {"setp"});
        add({decodeComparison, 2}, {"set"});
        add({decodeSelection, 1}, {"selp"});
        add({decodeSelection, 2}, {"slct"});
        add({decodeConversion}, {"cvt"});
        add({decodeScalarVideo, 3}, {"vadd", "vsub", "vabsdiff", "vmin", "vmax", "vshl", "vshr", "vmad"});
        add({decodeScalarVideo, 2}, {"vset"});
        add({decodeSimdVideo, 3}, {"vadd2", "vsub2", "vavrg2", "vabsdiff2", "vmin2", "vmax2", "vadd4", "vsub4",
                                   "vavrg4", "vabsdiff4", "vmin4", "vmax4"});
        add({decodeSimdVideo, 2}, {"vset2", "vset4"});
        add({decodeMatrixProduct}, {"mma", "wmma"});
        return byName;
    }();
    return families;
}

/// The video and matrix decoders have looked at their selectors and vectors themselves.
Result<> checkOperands(const Opcode& opcode, const Operation& operation) {
    const std::span<const OperandForm> operands = opcode.operands();
    if (!opcode.name().starts_with('v') && std::ranges::any_of(operands, [](const OperandForm& operand) {
            return operand.isNegated || !operand.selector.empty();
        }))
        return opcode.refuse("only video instructions select or negate a part of an operand");
    if (operation.flow == Operation::Flow::WholeWarp)
        return {};
    if (const std::size_t count = operation.sources.size() + 1; operands.size() != count)
        return opcode.refuse(fill("it takes %1 operands, not %2", count, operands.size()));
    for (std::size_t index = 0; index < operands.size(); ++index) {
        const int registers = index == 0 ? static_cast<int>(operation.results.size()) : 1;
        if (operands[index].registers != registers)
            return opcode.refuse(fill("operand %1 must be %2", index + 1, counted(registers, "register")));
    }
    return {};
}

} // namespace
} // namespace operations

Result<Operation> decodeOperation(std::string_view text, std::span<const OperandForm> operands) {
    operations::Opcode opcode(text, operands);
    const auto family = operations::familiesByName().find(opcode.name());
    if (family == operations::familiesByName().end())
        return opcode.refuse("the emulator has no such instruction");
    const auto [decode, types] = family->second;
    if (operands.empty() || (types != 0 && opcode.typeCount() != types))
        return opcode.refuseForm();
    operations::Decoded operation = decode(opcode);
    if (!operation)
        return opcode.refuseForm();
    WD_TRY(opcode.finish());
    WD_TRY(operations::checkOperands(opcode, *operation));
    return std::move(*operation);
}

} // namespace warpdesk::emulator
