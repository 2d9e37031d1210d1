#include "core/launch/signature/struct_text.h"

#include "core/launch/data/argument.h"
#include "core/launch/signature/tensor_map_text.h"

#include <QRegularExpression>

namespace warpdesk {
namespace {

constexpr int maxStructDepth = 128;

tl::unexpected<Error> oversizedStruct() {
    return fail(
        ErrorKind::BadInput,
        fill("The struct is larger than %1, or more than %2 levels deep.", byteSize(maxStructBytes), maxStructDepth),
        "Pass large data as a buffer.");
}

class StructParser {
public:
    explicit StructParser(const QString& text) : text_(text) {}

    Result<StructText> parse() {
        skipSpace();
        if (!text_.sliced(at_).startsWith('{'))
            return malformed();
        StructText whole = WD_TRY(parseItem(1));
        return at_ == text_.size() ? Result<StructText>(std::move(whole)) : malformed();
    }

private:
    [[nodiscard]] tl::unexpected<Error> malformed() const {
        return fail(ErrorKind::BadInput, fill("\"%1\" is not a struct.", text_),
                    "Write its fields in braces, as in {f32=1.5,i32=2}.");
    }

    void skipSpace() {
        while (at_ < text_.size() && text_[at_].isSpace())
            ++at_;
    }

    bool takeIf(QChar symbol) {
        if (at_ == text_.size() || text_[at_] != symbol)
            return false;
        ++at_;
        skipSpace();
        return true;
    }

    Result<StructText> parseItem(int depth) {
        // A path may hold commas and braces, so it ends with ".npy" where it has that ending.
        static const QRegularExpression field(
            R"(&\s*@(?:(?!&\s*@).)*?\.npy(?=\s*[,}])|(?:\[[^\]]*+\]|(\((?:[^(){}]++|(?1))*+\))|[^,{}])*+)");
        StructText item{.start = at_, .isList = takeIf('{')};
        if (!item.isList) {
            const auto match =
                field.match(text_, at_, QRegularExpression::NormalMatch, QRegularExpression::AnchorAtOffsetMatchOption);
            item.text = match.captured().trimmed();
            at_ += match.capturedLength();
            skipSpace();
            return item;
        }
        if (depth > maxStructDepth)
            return oversizedStruct();
        for (bool mayGoOn = true; !takeIf('}'); mayGoOn = takeIf(',')) {
            if (!mayGoOn)
                return malformed();
            item.items.push_back(WD_TRY(parseItem(depth + 1)));
        }
        return item;
    }

    const QString& text_;
    qsizetype at_ = 0;
};

Result<> appendArray(const QString& text, const QString& place, QList<GivenValue>& values) {
    const BufferSpec spec = WD_TRY(parseBuffer(text));
    if (spec.isLocal || spec.fill == BufferSpec::Fill::File)
        return fail(ErrorKind::BadInput, fill("\"%1\" cannot be a field.", text),
                    "Write an array as f32[4]=iota, and a pointer to a buffer as &f32[4]=iota or &@data.npy.");
    if (values.size() + spec.count * sizeOf(spec.type) > maxStructBytes)
        return oversizedStruct();
    const Array array{spec.type, {spec.count}, generate(spec)};
    for (qint64 index = 0; index < spec.count; ++index)
        values.append({spec.type, array.textAt(index), false, place, text, spec.count});
    return {};
}

Result<> appendValues(const StructText& item, const QString& place, QList<GivenValue>& values) {
    if (item.isList) {
        for (int index = 0; const StructText& inner : item.items)
            WD_TRY(appendValues(inner, fill("%1%2%3", place, place.isEmpty() ? "" : ".", index++), values));
        return {};
    }
    const QString& text = item.text;
    if (values.size() >= maxStructBytes)
        return oversizedStruct();
    if (text.startsWith('&')) {
        values.append({std::nullopt, text.sliced(1).trimmed(), true, place, text});
        return {};
    }
    if (namesBuffer(text))
        return appendArray(text, place, values);
    const auto type = elementTypeNamed(text.section('=', 0, 0).trimmed());
    if (text.contains('=') && !type)
        return fail(ErrorKind::BadInput, fill("The field \"%1\" has no type.", text),
                    "Write each field as VALUE or TYPE=VALUE, as in {1.5,i32=2}.");
    values.append(
        {text.contains('=') ? type : std::nullopt, text.sliced(text.indexOf('=') + 1).trimmed(), false, place, text});
    return {};
}

/// From the last field to the first, so that a change moves no field that is still to come.
void changeFields(const StructText& item, const TextChange& change, QString& text) {
    std::for_each(item.items.rbegin(), item.items.rend(),
                  [&](const StructText& inner) { changeFields(inner, change, text); });
    if (!item.isList)
        text.replace(item.start, item.text.size(), change(item.text));
}

} // namespace

Result<StructText> parseStructText(const QString& text) {
    return StructParser(text).parse();
}

Result<QList<GivenValue>> givenValuesOf(const StructText& text) {
    QList<GivenValue> values;
    WD_TRY(appendValues(text, {}, values));
    return values;
}

QString withChangedFields(const QString& argument, const TextChange& change) {
    if (auto map = TensorMapText::parse(argument)) {
        map->tensor = change(map->tensor);
        for (auto& [name, value] : map->options)
            value = change(value);
        return toString(*map);
    }
    const auto fields = parseStructText(argument);
    if (!fields)
        return change(argument);
    QString changed = argument;
    changeFields(*fields, change, changed);
    return changed;
}

QString withChangedPath(const QString& argument, const TextChange& change) {
    static const QRegularExpression file(R"(\A\s*(&?)\s*@(.+?)\s*\z)", QRegularExpression::DotMatchesEverythingOption);
    return withChangedFields(argument, [&](const QString& field) {
        const auto parts = file.match(field);
        return parts.hasMatch() ? parts.captured(1) + '@' + change(parts.captured(2)) : field;
    });
}

} // namespace warpdesk
