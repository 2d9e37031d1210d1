#include "core/emulator/decode/decoder.h"

#include "core/emulator/decode/basic_operations.h"
#include "core/emulator/decode/special_registers.h"

namespace warpdesk::emulator {
namespace {

constexpr Operand sharedBase{BlockRegister::SharedBase, Bank::Block};

/// The name that the text starts with, if any, and all that follows it.
std::pair<std::string_view, std::string_view> splitLeadingName(std::string_view text) {
    ptx::TokenReader tokens{QByteArrayView(text)};
    if (tokens.peek().kind != ptx::TokenKind::Word || tokens.peek().text == "WARP_SZ")
        return {{}, text};
    const std::string_view name = tokens.take().text;
    return {name, text.substr(tokens.peek().span.begin)};
}

} // namespace

Decoder::Decoder(Scope& scope, std::vector<Instruction>& code, int line, std::string_view opcodeText,
                 std::vector<std::string_view> operands)
    : opcode(opcodeText), scope_(scope), code_(code), line_(line), operands_(std::move(operands)) {
    scope.releaseTemporaries();
}

void Decoder::refuse(const QString& reason) {
    if (refusal_.isEmpty())
        refusal_ = fill("The emulator cannot run %1. %2", excerpt(opcode.text()), reason);
}

void Decoder::refuse(const Error& error) {
    if (refusal_.isEmpty())
        refusal_ = error.message;
}

void Decoder::require(bool condition, const char* reason) {
    if (!condition)
        refuse(reason);
}

void Decoder::finish() {
    if (!opcode.left().empty())
        refuse(fill("The modifier .%1 is not supported.", excerpt(opcode.left().front())));
    if (!refusal_.isEmpty())
        linker().refuse(line_, refusal_, "Run this kernel on a GPU, or build it without this instruction.");
}

void Decoder::expectOperands(int least, int most) {
    if (operandCount() < least || operandCount() > most)
        refuse(fill("It does not take %1.", counted(operandCount(), "operand")));
}

DataType Decoder::takeType() {
    const auto type = opcode.takeType();
    require(type.has_value(), "Its type is missing or not supported.");
    return type.value_or(DataType());
}

std::optional<Symbol> Decoder::findRegister(std::string_view name) {
    const std::size_t dot = name.find('.');
    auto symbol = scope_.find(name.substr(0, dot));
    if (!symbol || symbol->kind != Symbol::Kind::Register)
        return std::nullopt;
    if (dot == std::string_view::npos)
        return symbol;
    const std::size_t letter = dot + 2 == name.size() ? std::string_view("xyzwrgba").find(name.back()) : name.npos;
    if (letter == name.npos || static_cast<int>(letter % 4) >= symbol->registers || symbol->registers == 1)
        return std::nullopt;
    symbol->first.index += static_cast<int>(letter % 4);
    symbol->registers = 1;
    return symbol;
}

Operand Decoder::checkWidth(Operand operand, std::string_view text, OperandType type) {
    if (operand.bits < operandBits(type) || (type == OperandType::Predicate && operand.bits != 1))
        refuse(fill("The register %1 has the wrong type.", excerpt(text)));
    return operand;
}

quint64 Decoder::integer(std::string_view text) {
    const auto literal = evaluateConstant(text);
    if (literal && literal->kind <= Literal::Kind::Unsigned)
        return literal->bits;
    refuse(fill("\"%1\" is not an integer.", excerpt(text)));
    return 0;
}

quint64 Decoder::displacement(std::string_view text, const Symbol& symbol) {
    sharedArrays_ |= symbol.sharedArrays;
    if (const auto index = insideOf(text, '['))
        return integer(*index) * symbol.elementBytes;
    require(text.empty() || text.front() == '+' || text.front() == '-', "An operand is malformed.");
    return text.empty() ? 0 : integer(text);
}

Operand Decoder::source(std::string_view text, OperandType type) {
    const bool isInverted = text.starts_with('!') && type == OperandType::Predicate;
    const auto [name, rest] = splitLeadingName(text.substr(isInverted ? 1 : 0));
    if (!name.empty()) {
        const Operand named = namedSource(name, rest, type);
        return isInverted ? addNegation(*this, named) : named;
    }
    const auto literal = evaluateConstant(text);
    const auto bits = literal ? encodeLiteral(*literal, type) : std::nullopt;
    if (!bits)
        refuse(fill("\"%1\" is not an operand of the right type.", excerpt(text)));
    return constant(bits.value_or(0));
}

Operand Decoder::namedSource(std::string_view name, std::string_view rest, OperandType type) {
    if (const auto found = findRegister(name); found && found->registers == 1) {
        const Operand plain = checkWidth(found->first, name, type);
        require(rest.empty() || (rest.front() != '[' && type < OperandType::F16), "An operand is malformed.");
        return rest.empty() ? plain : addSum(*this, scope_.temporary(), plain, displacement(rest, *found));
    }
    if (const auto symbol = scope_.find(name); symbol && symbol->kind != Symbol::Kind::Register) {
        const quint64 at = symbol->address + displacement(rest, *symbol);
        if (hasRankInAddress(*symbol))
            return addSum(*this, scope_.temporary(), sharedBase, at);
        return symbol->kind == Symbol::Kind::Frame ? addFrameAddress(*this, at) : constant(at);
    }
    if (const auto special = rest.empty() ? specialRegister(*this, name) : std::nullopt)
        return *special;
    refuse(fill("%1 is not declared as a scalar, and is no special register that the emulator has.", excerpt(name)));
    return {};
}

bool Decoder::hasRankInAddress(const Symbol& symbol) {
    return symbol.kind != Symbol::Kind::Frame && symbol.space == Space::Shared && linker().hasSharedLayout();
}

Operand Decoder::result(std::string_view text, OperandType type) {
    if (const auto found = findRegister(text); found && found->registers == 1)
        return checkWidth(found->first, text, type);
    if (text != "_")
        refuse(fill("\"%1\" is not a declared scalar register.", excerpt(text)));
    return scope_.temporary();
}

int Decoder::widthOf(std::string_view text) {
    if (const auto list = insideOf(text, '{'))
        return static_cast<int>(splitList(*list).size());
    const auto found = findRegister(text);
    return found ? found->registers : 1;
}

Operands Decoder::listOf(std::string_view text, OperandType type, int count, bool areResults) {
    Operands operands;
    const auto list = insideOf(text, '{');
    for (const std::string_view item : list ? splitList(*list) : std::vector{text}) {
        if (const auto vector = findRegister(item); vector && vector->registers > 1) {
            for (int part = 0; part < vector->registers; ++part) {
                operands.push_back(checkWidth(vector->first, item, type));
                operands.back().index += part;
            }
        } else {
            operands.push_back(areResults ? result(item, type) : source(item, type));
        }
    }
    if (std::ssize(operands) != count)
        refuse(fill("\"%1\" should be %2.", excerpt(text), counted(count, "register")));
    operands.resize(count);
    return operands;
}

Operands Decoder::sources(std::string_view text, OperandType type, int count) {
    return listOf(text, type, count, false);
}

Operands Decoder::results(std::string_view text, OperandType type, int count) {
    return listOf(text, type, count, true);
}

Operands Decoder::resultAndPredicate(std::string_view text, OperandType type) {
    std::vector<std::string_view> names = splitList(text, '|');
    require(names.size() == 1 || names.size() == 2, "Its result is malformed.");
    names.resize(2, "_");
    return {result(names[0], type), result(names[1], OperandType::Predicate)};
}

Address Decoder::address(std::string_view text, Space space) {
    const auto inside = insideOf(text, '[');
    // "name[3]" is the one form without brackets around it.
    if (const auto [name, rest] = splitLeadingName(text); !inside && (!rest.starts_with('[') || findRegister(name)))
        refuse(fill("\"%1\" is not an address.", excerpt(text)));
    return addressInBrackets(inside.value_or(text), space);
}

Address Decoder::addressInBrackets(std::string_view text, Space space) {
    const auto [name, rest] = splitLeadingName(text);
    Address address{.space = space};
    program().hasTrueSharedAddresses |= space == Space::Cluster;
    int bits = mayBeGlobal(space) ? program().addressBits : 32;
    if (name.empty()) {
        address.offset = integer(rest);
    } else if (const auto found = findRegister(name); found && found->registers == 1) {
        address.base = checkWidth(found->first, name, OperandType::Int16);
        address.offset = displacement(rest, *found);
        if (Depot::isPointerToIt(name))
            address.offset = scope_.depot().moved(address.offset);
        bits = std::min<int>(bits, address.base.bits);
        // The address of a device function's parameter is a local one.
        if (space == Space::Parameter && !scope_.function().isEntry)
            address.space = Space::Local;
    } else if (const auto symbol = scope_.find(name); symbol && symbol->kind != Symbol::Kind::Register) {
        address.isInFrame = symbol->kind == Symbol::Kind::Frame;
        address.offset = symbol->address + displacement(rest, *symbol);
        address.space = symbol->space;
        if (space != Space::Generic && spaceAt(space, 0) != symbol->space &&
            !(space == Space::Parameter && address.isInFrame))
            refuse(fill("%1 is not in %2 memory.", excerpt(name), nameOf(space)));
    } else {
        refuse(fill("%1 is not declared.", excerpt(name)));
    }
    address.mask = lowBits(bits);
    return address;
}

void Decoder::setGuard(std::string_view predicate, bool isNegated) {
    guard_ = source(predicate, OperandType::Predicate);
    guardIsNegated_ = isNegated;
}

void Decoder::add(Instruction instruction) {
    instruction.guard = guard_;
    instruction.guardIsNegated = guardIsNegated_;
    instruction.line = line_;
    instruction.sharedArrays = sharedArrays_;
    code_.push_back(std::move(instruction));
}

} // namespace warpdesk::emulator
