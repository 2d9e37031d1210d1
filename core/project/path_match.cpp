#include "core/project/path_match.h"

#include <algorithm>
#include <optional>
#include <tuple>
#include <vector>

namespace warpdesk {
namespace {

constexpr int wordStartBonus = 8;
constexpr int adjacencyBonus = 12;
constexpr int fileNameBonus = 3;
constexpr int wholeNameBonus = 30;
/// A long name has any letters by chance, so each so many of its characters cost a point.
constexpr int nameCharactersPerPoint = 3;

bool startsPathWord(QStringView path, qsizetype at) {
    return at == 0 || !path[at - 1].isLetterOrNumber() || (path[at].isUpper() && path[at - 1].isLower()) ||
           path[at].isDigit() != path[at - 1].isDigit();
}

bool hasLettersInOrder(QStringView path, QStringView word) {
    qsizetype found = 0;
    for (const QChar character : path)
        if (found < word.size() && character.toLower() == word[found])
            ++found;
    return found == word.size();
}

/// Of the best way to lay the word's letters on the path, which must have them. `word` is in lower case.
int bestLetterScore(QStringView path, QStringView word) {
    constexpr int impossible = -1'000'000;
    const qsizetype nameStart = path.lastIndexOf(u'/') + 1;
    // For each place in the path, the best score with the last letter so far at that place.
    std::vector<int> scores(static_cast<std::size_t>(path.size()), impossible);
    for (qsizetype letter = 0; letter < word.size(); ++letter) {
        int bestBefore = letter == 0 ? 0 : impossible;
        int justBefore = impossible;
        for (qsizetype at = 0; int& score : scores) {
            const int bonus = (startsPathWord(path, at) ? wordStartBonus : 0) + (at >= nameStart ? fileNameBonus : 0);
            const int here = std::max(bestBefore, justBefore + adjacencyBonus) + bonus;
            justBefore = std::exchange(score, path[at++].toLower() == word[letter] ? here : impossible);
            bestBefore = std::max(bestBefore, justBefore);
        }
    }
    const QStringView name = path.sliced(nameStart);
    const bool isWholeName =
        name.startsWith(word, Qt::CaseInsensitive) && (name.size() == word.size() || name[word.size()] == u'.');
    return std::ranges::max(scores) + (isWholeName ? wholeNameBonus : 0) -
           static_cast<int>(name.size() / nameCharactersPerPoint);
}

std::optional<int> scoreOfPath(const QString& path, const QStringList& words) {
    int score = 0;
    for (const QString& word : words) {
        if (!hasLettersInOrder(path, word))
            return std::nullopt;
        score += bestLetterScore(path, word);
    }
    return score;
}

} // namespace

QStringList bestPaths(const QStringList& paths, const QString& query, qsizetype most, const std::stop_token& stop) {
    const QStringList words = query.toLower().split(' ', Qt::SkipEmptyParts);
    if (words.isEmpty())
        return paths.mid(0, most);
    // Of equal scores the shorter path wins, and then the earlier.
    QList<std::tuple<int, qsizetype, qsizetype>> ranks;
    for (qsizetype index = 0; index < paths.size() && !stop.stop_requested(); ++index)
        if (const auto score = scoreOfPath(paths[index], words))
            ranks.emplace_back(-*score, paths[index].size(), index);
    const qsizetype count = std::min(most, ranks.size());
    std::partial_sort(ranks.begin(), ranks.begin() + count, ranks.end());
    QStringList best;
    for (const auto& [score, length, index] : ranks.first(count))
        best.append(paths[index]);
    return best;
}

} // namespace warpdesk
