#include "ui/editor/cursor_context.h"

#include <QRegularExpression>

namespace warpdesk {
namespace {

bool isWordCharacter(Language language, QChar character) {
    return character.isLetterOrNumber() || character == '_' ||
           (language == Language::Ptx && QStringView(u"%$.").contains(character));
}

} // namespace

QString withoutComments(QString text) {
    static const QRegularExpression comment(R"(//[^\n]*|/\*(?:[^*]++|\*(?!/))*+\*/|"(?:[^"\\\n]++|\\.)*+")");
    return text.replace(comment, " ");
}

QString lastStatement(const QString& before) {
    static const QRegularExpression lead(R"(\A(?:.*;)?[\s{}]*(?:[\w$]+:(?!:)\s*)?(?:@!?[%\w$]+\s+)?)");
    return before.sliced(before.lastIndexOf('\n') + 1).remove(lead);
}

QString typedWord(Language language, const QString& before) {
    qsizetype start = before.size();
    while (start > 0 && isWordCharacter(language, before[start - 1]))
        --start;
    return before.sliced(start);
}

} // namespace warpdesk
