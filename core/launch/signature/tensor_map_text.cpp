#include "core/launch/signature/tensor_map_text.h"

#include <QRegularExpression>

#include <algorithm>

namespace warpdesk {
namespace {

int mappedTypeOf(ElementType type) {
    // In the order of ElementType.
    constexpr std::array types{TensorMap::U8,  TensorMap::U8,   TensorMap::U16, TensorMap::U16,
                               TensorMap::S32, TensorMap::U32,  TensorMap::S64, TensorMap::U64,
                               TensorMap::F16, TensorMap::Bf16, TensorMap::F32, TensorMap::F64};
    return types[static_cast<std::size_t>(type)];
}

/// The innermost first.
Result<QList<qint64>> dimensionListOf(const QString& name, const QString& text, qsizetype rank) {
    QList<qint64> numbers;
    bool isValid = text.startsWith('[') && text.endsWith(']');
    for (const QString& part : text.mid(1, text.size() - 2).split(','))
        numbers.prepend(isValid ? part.toLongLong(&isValid) : 0);
    if (isValid && numbers.size() == rank)
        return numbers;
    return fail(
        ErrorKind::BadInput,
        fill("%1=%2 does not have a number for each of the tensor's %3.", name, text, counted(rank, "dimension")),
        fill("Write it as a shape is written, such as %1=[64,64].", name));
}

Result<int> choiceAmong(const QString& name, const QString& value, const QStringList& choices) {
    if (choices.contains(value))
        return static_cast<int>(choices.indexOf(value));
    return fail(ErrorKind::BadInput, fill("%1=%2 is not known.", name, value),
                fill("Give one of: %1.", choices.join(", ")));
}

Result<> applyMapOption(const QString& name, const QString& value, TensorMap& map) {
    const qsizetype rank = map.extents.size();
    if (name == "box") {
        map.box = WD_TRY(dimensionListOf(name, value, rank));
    } else if (name == "step") {
        map.elementSteps = WD_TRY(dimensionListOf(name, value, rank));
    } else if (name == "extents") {
        const QList<qint64> extents = WD_TRY(dimensionListOf(name, value, rank));
        if (!std::ranges::equal(extents, map.extents, std::less_equal()))
            return fail(ErrorKind::BadInput, fill("extents=%1 is larger than the buffer's shape.", value));
        map.extents = extents;
    } else if (name == "swizzle") {
        map.swizzle = WD_TRY(choiceAmong(name, value, {"0", "32", "64", "128", "128by32", "128flipped", "128by64"}));
    } else if (name == "outside") {
        map.outOfBoundsFill = WD_TRY(choiceAmong(name, value, {"zero", "nan"}));
    } else if (name == "as" && value == "tf32" && map.dataType == TensorMap::F32) {
        map.dataType = TensorMap::Tf32;
    } else {
        return fail(ErrorKind::BadInput, fill("%1=%2 is no option of this tensor map.", name, value),
                    "They are box, swizzle, extents, step, outside, and as=tf32 for a tensor of f32.");
    }
    return {};
}

} // namespace

std::optional<TensorMapText> TensorMapText::parse(const QString& text) {
    static const QRegularExpression whole(R"(\A\s*tensormap\s*\((.*)\)\s*\z)",
                                          QRegularExpression::DotMatchesEverythingOption);
    // From the end, as a file's path may hold anything.
    static const QRegularExpression lastOption(R"(,\s*(\w+)\s*=\s*(\[[^\[\]]*\]|\w*)\s*\z)");
    const QRegularExpressionMatch match = whole.match(text);
    if (!match.hasMatch())
        return std::nullopt;
    TensorMapText parsed{match.captured(1)};
    for (auto option = lastOption.match(parsed.tensor); option.hasMatch(); option = lastOption.match(parsed.tensor)) {
        parsed.options.prepend({option.captured(1), option.captured(2)});
        parsed.tensor.truncate(option.capturedStart());
    }
    parsed.tensor = parsed.tensor.trimmed();
    return parsed;
}

QString TensorMapText::option(const QString& name) const {
    const auto found = std::ranges::find(options, name, &std::pair<QString, QString>::first);
    return found != options.end() ? found->second : QString();
}

void TensorMapText::setOption(const QString& name, const QString& value) {
    const auto found = std::ranges::find(options, name, &std::pair<QString, QString>::first);
    if (found != options.end())
        found->second = value;
    else
        options.append({name, value});
    options.removeIf([](const auto& option) { return option.second.isEmpty(); });
}

QString toString(const TensorMapText& text) {
    QStringList parts{text.tensor};
    for (const auto& [name, value] : text.options)
        parts.append(name + '=' + value);
    return "tensormap(" + parts.join(',') + ')';
}

bool isTensorMapSlot(const Slot& slot) {
    static const QRegularExpression name(R"(\A(const )?CUtensorMap(_st)?( const)? ?\*?( ?const| ?__restrict__)*\z)");
    return slot.declaredType.contains(name) ||
           (slot.kind == Slot::Kind::Struct && !slot.isTyped && slot.size == TensorMap::bytes &&
            slot.alignment >= TensorMap::alignment);
}

Result<TensorMap> tensorMapOf(const TensorMapText& text, ElementType type, const QList<qint64>& shape) {
    TensorMap map{.dataType = mappedTypeOf(type),
                  .extents = {shape.rbegin(), shape.rend()},
                  .elementSteps = QList<qint64>(shape.size(), 1)};
    for (qint64 stride = sizeOf(type); const qint64 extent : map.extents.mid(0, shape.size() - 1))
        map.strides.append(stride *= extent);
    for (const auto& [name, value] : text.options)
        WD_TRY(applyMapOption(name, value, map));
    if (map.box.isEmpty())
        return fail(ErrorKind::BadInput, "The tensor map has no box.",
                    "Give the shape that one copy moves, as in box=[64,64].");
    WD_TRY(map.check());
    return map;
}

} // namespace warpdesk
