#include "core/emulator/debug/thread_values.h"

namespace warpdesk::emulator {
namespace {

tl::unexpected<Error> lacking(const char* why) {
    return fail(ErrorKind::Rejected, why);
}

} // namespace

QByteArray bytesOfBits(quint64 bits, qint64 size) {
    return QByteArray(reinterpret_cast<const char*>(&bits), sizeof bits).leftJustified(size, 0, true);
}

quint64 bitsOfBytes(QByteArrayView bytes) {
    quint64 bits = 0;
    std::copy_n(bytes.data(), std::min<std::size_t>(bytes.size(), sizeof bits), reinterpret_cast<char*>(&bits));
    return bits;
}

std::optional<Value> ThreadValues::builtIn(const QString& name) const {
    static const QHash<QString, Operand> triples{{"threadIdx", {0, Bank::Thread}},
                                                 {"blockIdx", {BlockRegister::Index, Bank::Block}},
                                                 {"blockDim", {BlockRegister::Size, Bank::Block}},
                                                 {"gridDim", {BlockRegister::GridSize, Bank::Block}}};
    if (name == "warpSize")
        return Value{types().of(ElementType::I32), {}, bytesOfBits(warpLanes, 4)};
    if (name == "true" || name == "false")
        return Value{types().boolean(), {}, bytesOfBits(name == "true" ? 1 : 0, 1)};
    const auto first = triples.constFind(name);
    if (first == triples.constEnd())
        return std::nullopt;
    Value triple{types().triple()};
    for (int axis = 0; axis < 3; ++axis)
        triple.bytes += bytesOfBits(thread_.warp->read({first->index + axis, first->bank})[thread_.lane], 4);
    return triple;
}

Result<Value> ThreadValues::named(const QString& name) const {
    const auto variables = kernel_.variablesOf(frame_);
    for (const auto& [one, range] : variables)
        if (one->name == name)
            return range.holds(ptxLine()) ? variable(*one) : lacking("");
    if (auto value = builtIn(name))
        return *value;
    for (const auto& [one, range] : variables)
        if (one->name == "this")
            for (const debuginfo::Member& member : types().membersOf(types()[one->type].target))
                if (member.name == name)
                    return memberOf(WD_TRY(targetOf(WD_TRY(variable(*one)))), member);
    for (const debuginfo::ScopeVariable& one : types().info().scopes.front().variables)
        if (one.name == name && !one.locations.isEmpty())
            return variable(one);
    const QByteArray utf8 = name.toUtf8();
    const auto& registers = kernel_.registers[frame_.routine];
    if (const auto use = registers.find(utf8.toStdString()); use != registers.end())
        return inRegister(utf8,
                          kernel_.symbolNamed(frame_.routine, utf8)->first.bits == 1 ? types().boolean()
                                                                                     : types().of(use->second.type),
                          false);
    QStringList known;
    for (const auto& [one, range] : variables)
        known.prepend(one->name);
    return fail(ErrorKind::BadInput, fill("There is no %1 here.", name),
                known.isEmpty() ? QString("This code has no variables; name a register, such as %r1.")
                                : fill("The debug build has %1.", known.join(", ")));
}

Result<Value> ThreadValues::variable(const debuginfo::ScopeVariable& variable) const {
    constexpr qint64 largestInPieces = 4096;
    const qint64 size = types().sizeOf(variable.type);
    Value whole{variable.type, {}, QByteArray(std::min(size, largestInPieces), 0)};
    qint64 known = 0;
    for (const debuginfo::Location& location : variable.locations) {
        if (!location.range.holds(ptxLine()))
            continue;
        const Value value = WD_TRY(located(location, variable));
        if (location.pieceBytes == 0)
            return referentOf(value);
        if (location.pieceOffset + location.pieceBytes <= whole.bytes.size()) {
            whole.bytes.replace(location.pieceOffset, location.pieceBytes,
                                WD_TRY(bytesOf(value)).first(location.pieceBytes));
            known += location.pieceBytes;
        }
    }
    if (known == size && size > 0)
        return whole;
    return lacking(variable.line == frame_.code->source.line && !variable.locations.isEmpty() ? "not set yet"
                                                                                              : "optimised out");
}

Result<Value> ThreadValues::located(const debuginfo::Location& location,
                                    const debuginfo::ScopeVariable& variable) const {
    using enum debuginfo::Location::Kind;
    const bool isPastDeclaration = variable.isParameter || variable.line < frame_.code->source.line;
    if (location.kind == Constant)
        return Value{
            variable.type, {}, bytesOfBits(location.offset, std::min<qint64>(types().sizeOf(variable.type), 4096))};
    if (location.kind == InRegister)
        return inRegister(location.name, variable.type, variable.isParameter);
    if (location.kind == AtRegister)
        return Value{variable.type,
                     bitsOfBytes(WD_TRY(inRegister(location.name, types().of(ElementType::U64), false)).bytes) +
                         location.offset};
    const Symbol* const symbol = kernel_.symbolNamed(frame_.routine, location.name);
    if (symbol == nullptr || symbol->kind == Symbol::Kind::Register)
        return lacking("not used");
    quint64 address = windowOf(symbol->space) + symbol->address;
    if (symbol->kind == Symbol::Kind::Fixed) {
        const bool hasRank = symbol->space == Space::Shared && kernel_.program.hasTrueSharedAddresses;
        return Value{variable.type,
                     address + location.offset + (hasRank ? thread_.warp->block().rank() * windowBytes : 0)};
    }
    if (!isPastDeclaration && kernel_.places.startsLine(thread_.instructionIn(frame_.depth)))
        return lacking("not set yet");
    address += location.name.startsWith("__local_depot")
                   ? kernel_.names.routines[frame_.routine].depot.moved(location.offset)
                   : location.offset;
    return Value{variable.type, address + thread_.call(frame_.depth).localBegin};
}

Result<Value> ThreadValues::inRegister(QByteArrayView name, TypeId type, bool isKnownToBeSet) const {
    const auto& registers = kernel_.registers[frame_.routine];
    const auto use = registers.find({name.data(), static_cast<std::size_t>(name.size())});
    if (use == registers.end())
        return lacking("optimised out");
    if (!isKnownToBeSet && use->second.firstLine >= ptxLine())
        return lacking("not set yet");
    const Operand operand = kernel_.symbolNamed(frame_.routine, name)->first;
    const std::size_t slot = thread_.call(frame_.depth).firstRegister + operand.index;
    const quint64 bits = thread_.warp->registers()[slot][thread_.lane] & lowBits(operand.bits);
    return Value{type, {}, bytesOfBits(bits, std::min<qint64>(types().sizeOf(type), 4096)), false, slot};
}

Result<Value> ThreadValues::referentOf(const Value& value) const {
    return types()[value.type].isReference ? targetOf(value) : value;
}

std::span<const std::byte> ThreadValues::memoryAt(quint64 address) const {
    Warp& warp = *thread_.warp;
    if (spaceAt(address) == Space::Local) {
        const std::size_t end = std::min(thread_.strand->frame.localEnd, warp.localStride());
        const std::size_t begin = std::min<std::size_t>(address - windowOf(Space::Local), end);
        return warp.localMemory().subspan((std::size_t{warp.localStride()} * thread_.lane) + begin, end - begin);
    }
    const Extent extent = extentAt(warp, Space::Generic, address);
    return extent.holds(address) ? std::span(extent.host, extent.bytes).subspan(address - extent.base)
                                 : std::span<std::byte>();
}

Result<QByteArray> ThreadValues::bytesOf(const Value& value) const {
    if (!value.address)
        return value.bytes;
    const std::span<const std::byte> memory = memoryAt(*value.address);
    if (types().sizeOf(value.type) > std::ssize(memory))
        return lacking("out of bounds");
    return QByteArray(reinterpret_cast<const char*>(memory.data()), types().sizeOf(value.type));
}

Result<Value> ThreadValues::partOf(const Value& whole, TypeId type, qint64 offset) const {
    if (whole.address)
        return Value{type, *whole.address + offset};
    if (offset < 0 || offset > whole.bytes.size() - types().sizeOf(type))
        return lacking("out of bounds");
    return Value{type, {}, whole.bytes.sliced(offset, types().sizeOf(type)), false, whole.slot};
}

Result<Value> ThreadValues::memberOf(const Value& whole, const debuginfo::Member& member) const {
    if (member.bitCount == 0)
        return referentOf(WD_TRY(partOf(whole, member.type, member.offset)));
    const int unused = 64 - std::min(member.bitCount, 64);
    const quint64 top = bitsOfBytes(WD_TRY(bytesOf(whole)).mid(member.offset)) >> member.firstBit << unused;
    const bool hasSign = types()[member.type].kind == TypeKind::Signed;
    return Value{member.type,
                 {},
                 bytesOfBits(hasSign ? static_cast<qint64>(top) >> unused : top >> unused,
                             std::min<qint64>(types().sizeOf(member.type), 8))};
}

Result<Value> ThreadValues::targetOf(const Value& value) const {
    const debuginfo::Type& type = types()[value.type];
    if (value.pointsToType)
        return Value{value.type, bitsOfBytes(value.bytes)};
    if (type.kind == TypeKind::Array)
        return partOf(value, type.target, 0);
    if (type.kind != TypeKind::Pointer)
        return fail(ErrorKind::BadInput,
                    fill("A value of type %1 is neither a pointer nor an array.", types().info().spelling(value.type)));
    return Value{type.target, bitsOfBytes(WD_TRY(bytesOf(value)))};
}

} // namespace warpdesk::emulator
