#include "core/launch/declarations.h"

#include "core/launch/struct_value.h"

#include <QRegularExpression>
#include <QSet>

namespace warpdesk {
namespace {

struct NumberType {
    ElementType element = ElementType::F32;
    int lanes = 1;
};

/// By the name that is left once "signed", "unsigned" and namespaces are gone.
const QHash<QString, NumberType>& numberTypes() {
    static const auto types = [] {
        using enum ElementType;
        const QList<std::pair<ElementType, QString>> spellings{
            {I8, "char,int8_t"},
            {U8, "uchar,uint8_t,bool,byte"},
            {I16, "short,short int,int16_t"},
            {U16, "ushort,uint16_t,char16_t"},
            {I32, "int,int32_t"},
            {U32, "uint,uint32_t,char32_t"},
            {I64, "long,long int,long long,long long int,longlong,int64_t,ptrdiff_t,intptr_t,ssize_t"},
            {U64, "ulong,ulonglong,uint64_t,size_t,uintptr_t"},
            {F16, "half,__half,nv_half,_Float16"},
            {Bf16, "nv_bfloat16,__nv_bfloat16"},
            {F32, "float"},
            {F64, "double"}};
        QHash<QString, NumberType> named{
            {"dim3", {U32, 3}}, {"cuComplex", {F32, 2}}, {"cuFloatComplex", {F32, 2}}, {"cuDoubleComplex", {F64, 2}}};
        for (const auto& [element, names] : spellings)
            for (const QString& name : names.split(',')) {
                named.insert(name, {element});
                for (const int lanes : {1, 2, 3, 4, 8, 16})
                    named.insert(name + toString(lanes), {element, lanes});
            }
        return named;
    }();
    return types;
}

/// Drops what says nothing about the bytes of a value, but for "const".
QString withoutQualifiers(QString text) {
    static const QRegularExpression qualifier(
        R"(\b(?:__attribute__|__align__|alignas)\s*(\((?:[^()]|(?1))*+\))|\[\[.*?\]\]|\b(?:volatile|struct|class|enum|)"
        R"(typename|static|extern|inline|register|(?:__)?restrict(?:__)?|__(?:global|local|constant|private)|)"
        R"(__(?:grid_constant|constant|device|managed)__)\b)");
    return text.replace(qualifier, " ").simplified();
}

/// Each name of "float a, *b, c[4]".
QList<Declaration> splitDeclarators(const QString& statement) {
    QList<Declaration> declared;
    for (const QString& part : splitList(statement)) {
        const QString shared =
            declared.isEmpty() ? QString() : declared.first().type.section('*', 0, 0).section('[', 0, 0);
        declared.append(splitDeclaration(shared + ' ' + part));
    }
    return declared;
}

} // namespace

Declaration splitDeclaration(const QString& text) {
    static const QRegularExpression inParentheses(R"(\([*&][^()]*?(\w+)\s*\))");
    static const QRegularExpression atEnd(R"((?<!::)\b([A-Za-z_]\w*)\s*(?:\[[^\]]*\]\s*)*$)");
    static const QSet<QString> keywords{"const", "signed", "unsigned", "char",  "short",
                                        "int",   "long",   "float",    "double"};
    QString type = withoutQualifiers(text.section('=', 0, 0));
    auto name = inParentheses.match(type);
    if (!name.hasMatch())
        name = atEnd.match(type);
    const QString before = type.left(name.capturedStart(1)).trimmed();
    if (!name.hasMatch() || before.isEmpty() || before == "const" || keywords.contains(name.captured(1)))
        return {type, {}};
    type = before + type.sliced(name.capturedEnd(1));
    return {type.replace(" *", "*"), name.captured(1)};
}

Declarations::Declarations(const QByteArray& source, bool isOpenCl) : isOpenCl_(isOpenCl) {
    static const QRegularExpression commentOrString(
        R"(//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+\*/|"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]|\\.)')");
    static const QRegularExpression directive(R"((?m)^[ \t]*+#[^\n]*+)");
    static const QRegularExpression macro(R"((?m)^[ \t]*+#[ \t]*+define[ \t]++(\w++)(?!\()([\w \t*:]*+)$)");
    static const QRegularExpression testedMacro(R"(\b(?:ifndef|defined)[ \t(]++(\w++))");
    static const QRegularExpression typeAlias(R"(\btypedef\s([^;{}]++);|\busing\s++(\w++)\s*+=([^;{}]++);)");
    code_ = toString(source).remove('\r').remove("\\\n").replace(commentOrString, " ");

    QSet<QString> unsure;
    const auto define = [&](const QString& name, const QString& meaning) {
        if (aliases_.value(name, meaning) != meaning)
            unsure.insert(name);
        aliases_.insert(name, meaning);
    };
    for (const auto& match : macro.globalMatch(code_))
        define(match.captured(1), match.captured(2).simplified());
    for (const auto& match : testedMacro.globalMatch(code_))
        unsure.insert(match.captured(1));
    code_.remove(directive);
    for (const auto& match : typeAlias.globalMatch(code_)) {
        const Declaration alias = match.hasCaptured(2) ? Declaration{match.captured(3).simplified(), match.captured(2)}
                                                       : splitDeclaration(match.captured(1));
        define(alias.name, alias.type);
    }
    for (const QString& name : std::as_const(unsure))
        aliases_.remove(name);
}

QString Declarations::expandAliases(QString type) const {
    static const QRegularExpression word(R"((?<![\w:])\w+)");
    // The bound ends aliases that lead back to themselves.
    qsizetype from = 0;
    for (int expansions = 0; expansions < 32;) {
        const auto match = word.match(type, from);
        if (!match.hasMatch())
            break;
        const QString meaning = aliases_.value(match.captured(), match.captured());
        from = meaning == match.captured() ? match.capturedEnd() : match.capturedStart();
        expansions += meaning == match.captured() ? 0 : 1;
        type.replace(match.capturedStart(), match.capturedLength(), meaning);
    }
    return type;
}

SourceType Declarations::resolve(const QString& type) const {
    static const QRegularExpression templateArguments(R"(<(?:[^<>]|(?R))*+>)");
    static const QRegularExpression declarator(R"([*&\[(])");
    static const QRegularExpression standardScope(R"((?<![\w:])(?:::)?(?:cuda::)?std::)");
    const QString bare = withoutQualifiers(expandAliases(type))
                             .replace(templateArguments, "<>")
                             .remove("(anonymous namespace)::")
                             .remove(standardScope);
    const qsizetype baseEnd = bare.indexOf(declarator);
    const QString rest = baseEnd < 0 ? QString() : bare.sliced(baseEnd);
    QStringList words = bare.left(baseEnd).split(' ', Qt::SkipEmptyParts);
    SourceType resolved{.isPointer = !rest.isEmpty(), .isConst = words.removeAll("const") > 0};
    const bool isUnsigned = words.removeAll("unsigned") > 0;
    if ((words.removeAll("signed") > 0 || isUnsigned) && words.isEmpty())
        words.append("int");
    const bool pointsToPointerOrFunction =
        rest.count('*') > 1 || (rest.startsWith('*') && rest.contains('[')) || rest.contains(")(");
    if (pointsToPointerOrFunction)
        return resolved;
    const auto number = numberTypes().constFind(words.join(' '));
    if (number == numberTypes().constEnd()) {
        resolved.name = words.join(' ');
        return resolved;
    }
    resolved.element = isUnsigned ? elementTypeNamed(toString(number->element).replace('i', 'u')) : number->element;
    // OpenCL stores three lanes as four.
    resolved.lanes = isOpenCl_ && number->lanes == 3 ? 4 : number->lanes;
    return resolved;
}

QList<QList<Declaration>> Declarations::parameterLists(const QString& function) const {
    const QRegularExpression declaration(R"(\bvoid\s++(?:\w++\s*+(\((?:[^()]++|(?1))*+\))?\s*+|::)*?)" +
                                         QRegularExpression::escape(function) +
                                         R"(\s*+(?:<[^;{}()]*>\s*+)?(\((?:[^()]++|(?2))*+\))[\w\s]*+([{;]))");
    QList<QList<Declaration>> definitions;
    QList<QList<Declaration>> prototypes;
    for (const auto& match : declaration.globalMatch(code_)) {
        QList<Declaration> parameters;
        for (const QString& parameter : splitList(match.captured(2).sliced(1).chopped(1)))
            if (parameter != "void")
                parameters.append(splitDeclaration(parameter));
        (match.captured(3) == "{" ? definitions : prototypes).append(parameters);
    }
    return definitions.isEmpty() ? prototypes : definitions;
}

QString Declarations::bodyOf(const QString& function) const {
    const QRegularExpression definition(
        fill(R"(\b%1\s*+\([^{};]*+(\{(?:[^{}]++|(?1))*+\}))", QRegularExpression::escape(function)));
    return definition.match(code_).captured(1);
}

QHash<QString, QString> Declarations::variableTypes() const {
    static const QRegularExpression statement(
        R"((?:\b\w++[ \t]++){0,4}__(?:constant|device|managed)__((?:[^;(){}]++|(?<=__|alignas)\(\w*\)|(?<=[=\s])(\{(?:[^{}]++|(?2))*+\}))*+);)");
    QHash<QString, QString> types;
    for (const auto& match : statement.globalMatch(code_))
        for (const Declaration& declared : splitDeclarators(match.captured().chopped(1)))
            if (!types.contains(declared.name))
                types.insert(declared.name, declared.type);
    return types;
}

QList<ElementType> Declarations::fieldsOf(const QString& name) const {
    constexpr qsizetype maxFields = 64;
    const QRegularExpression definition(
        fill(R"(\bstruct\s*+(?:\w++\(\w*\)\s*+)?(?|%1\s*+\{([^{}]*+)\}|\w*+\s*+\{([^{}]*+)\}\s*+%1\s*+;))",
             QRegularExpression::escape(name.section("::", -1))));
    auto matches = definition.globalMatch(code_);
    const QString members = matches.hasNext() && !name.isEmpty() ? matches.next().captured(1) : QString();
    if (matches.hasNext() || members.contains('(') || members.contains("static"))
        return {};
    QList<ElementType> fields;
    for (const QString& member : members.split(';'))
        for (const Declaration& field : splitDeclarators(member)) {
            const SourceType type = resolve(field.type.section('[', 0, 0));
            const QString extent = expandAliases(field.type.section('[', 1));
            const int length = field.type.contains('[') ? extent.left(extent.lastIndexOf(']')).toInt() : 1;
            if ((!type.isPointer && (!type.element || type.lanes > 1)) || length <= 0 ||
                length > maxFields - fields.size())
                return {};
            fields.insert(fields.size(), length, type.isPointer ? ElementType::U64 : *type.element);
        }
    return fields;
}

} // namespace warpdesk
