#include "core/compile/preview/patch.h"

#include "core/compile/preview/preprocessed_text.h"

#include <algorithm>
#include <unordered_map>

namespace warpdesk::preview {
namespace {

/// A directive of the edited file.
struct Directive {
    std::vector<CppToken> words;
    CppToken text;
    int nextLine = 0;

    [[nodiscard]] bool isInclude() const { return !words.empty() && words.front().starts_with("include"); }
};

/// Those that decide what is included and which macros it meets: all but pragmas for the compiler, and in a source,
/// none after its last #include.
std::vector<Directive> decisiveDirectives(const QByteArray& text, bool isSource) {
    std::vector<Directive> directives;
    const char* counted = text.constData();
    int line = 1;
    for (const CppToken token : cppTokens(text)) {
        if (!token.starts_with('#'))
            continue;
        line += static_cast<int>(std::count(std::exchange(counted, token.end()), token.end(), '\n'));
        const std::vector<CppToken> words = cppTokens(token.substr(1));
        if (words.size() < 2 || words[0] != "pragma" || isAnyOf(words[1], {"once", "push_macro", "pop_macro"}))
            directives.push_back({words, token, line + 1});
    }
    while (isSource && !directives.empty() && !directives.back().isInclude())
        directives.pop_back();
    return directives;
}

/// The text that an #include in the edited file brought, from its first marker up to the one that returns.
struct Included {
    std::string_view text;
    int nextLine = 0;
};

/// Where the edited file lies in the preprocessed text.
struct Region {
    std::string_view before; ///< Through the marker that enters it.
    std::string_view after;  ///< From the marker that leaves it.
    std::string_view quotedFile;
    std::vector<Included> includes;
};

template <typename Visit>
void forEachDirective(std::string_view text, const Visit& visit) {
    for (std::size_t begin = 0; begin < text.size();) {
        const std::size_t end = std::min(text.find('\n', begin), text.size() - 1) + 1;
        if (text[begin] == '#')
            visit(text.substr(begin, end - begin));
        begin = end;
    }
}

/// Follows the line markers. It finds nothing unless the file was read exactly once.
class RegionFinder {
public:
    RegionFinder(std::string_view text, const FileEdit& edit) : text_(text), edit_(edit) {}

    std::optional<Region> find() {
        forEachDirective(text_, [this](std::string_view line) {
            if (const auto marker = LineMarker::parse(line))
                follow(*marker, line);
        });
        return timesRead_ == 1 ? std::optional(region_) : std::nullopt;
    }

private:
    bool isEdited(const LineMarker& marker) {
        const auto [known, isNew] = isEditedByName_.try_emplace(marker.quotedFile);
        if (isNew)
            known->second = edit_.isEditedFile(marker.file());
        return known->second;
    }

    void follow(const LineMarker& marker, std::string_view line) {
        depth_ += marker.entersFile ? 1 : marker.returnsToFile ? -1 : 0;
        // The source has no marker that enters it, but one for line 1 after the pre-included files.
        const bool startsSource = edit_.isSource && depth_ == 0 && marker.line == 1 && !ownDepth_ && hasIncluded_;
        hasIncluded_ = hasIncluded_ || marker.entersFile;
        if ((marker.entersFile || startsSource) && isEdited(marker)) {
            ++timesRead_;
            ownDepth_ = depth_;
            region_ = {{text_.begin(), line.end()}, {}, marker.quotedFile};
        } else if (!ownDepth_) {
            return;
        } else if (marker.entersFile && depth_ == *ownDepth_ + 1) {
            includeBegin_ = line.begin();
        } else if (marker.returnsToFile && depth_ == *ownDepth_) {
            region_.includes.push_back({{includeBegin_, line.begin()}, marker.line});
        } else if (depth_ < *ownDepth_) {
            region_.after = {line.begin(), text_.end()};
            ownDepth_.reset();
        }
    }

    std::string_view text_;
    const FileEdit& edit_;
    Region region_;
    std::unordered_map<std::string_view, bool> isEditedByName_;
    int depth_ = 0;
    std::optional<int> ownDepth_;
    int timesRead_ = 0;
    bool hasIncluded_ = false;
    const char* includeBegin_ = nullptr;
};

void appendMacrosOf(std::string_view preprocessed, QByteArray& out) {
    forEachDirective(preprocessed, [&](std::string_view line) {
        if (changesMacro(line))
            out += QByteArrayView(line);
    });
}

// These pass through the preprocessor, around the macros that stand for other files.
constexpr const char* otherFileBegins = "#pragma warpdesk_other_begins\n";
constexpr const char* otherFileEnds = "#pragma warpdesk_other_ends\n";

QByteArray lineDirective(const char* word, int line, const Region& region, const char* flags = "") {
    return word + QByteArray::number(line) + ' ' + QByteArrayView(region.quotedFile).toByteArray() + flags + '\n';
}

/// The edited text with macros in place of each #include. The includes get the lines that follow them now.
std::optional<QByteArray> standingAlone(const FileEdit& edit, Region& region) {
    const std::vector<Directive> before = decisiveDirectives(edit.before, edit.isSource);
    const std::vector<Directive> after = decisiveDirectives(edit.after, edit.isSource);
    const auto movesLines = [](const Directive& one) { return !one.words.empty() && one.words.front() == "line"; };
    if (!std::ranges::equal(before, after, {}, &Directive::words, &Directive::words) ||
        std::ranges::any_of(after, movesLines))
        return std::nullopt;
    QByteArray text;
    appendMacrosOf(region.before, text);
    text += otherFileEnds + lineDirective("#line ", 1, region);
    const char* copied = edit.after.constData();
    auto included = region.includes.begin();
    for (std::size_t index = 0; index < after.size(); ++index) {
        const Directive& directive = after[index];
        if (!directive.isInclude())
            continue;
        text += QByteArrayView(std::exchange(copied, directive.text.end()), directive.text.begin());
        // One that brought nothing was skipped, by an #if or by its header's guard.
        if (included == region.includes.end() || included->nextLine != before[index].nextLine) {
            text += QByteArray(std::ranges::count(directive.text, '\n'), '\n');
            continue;
        }
        text += otherFileBegins;
        appendMacrosOf(included->text, text);
        text += otherFileEnds + lineDirective("#line ", directive.nextLine, region).chopped(1);
        (included++)->nextLine = directive.nextLine;
    }
    if (included != region.includes.end())
        return std::nullopt;
    return text.append(QByteArrayView(copied, edit.after.cend())).append('\n');
}

/// Puts the other files back into what the preprocessor made of standingAlone().
std::optional<QByteArray> rejoined(const QByteArray& output, const Region& region) {
    QByteArray text = QByteArrayView(region.before).toByteArray();
    qsizetype at = 0;
    for (std::size_t part = 0; part <= region.includes.size(); ++part) {
        // The edited file's own text resumes at the marker that names it.
        const qsizetype end = output.indexOf(otherFileEnds, at);
        const qsizetype name = end < 0 ? -1 : output.indexOf(QByteArrayView(region.quotedFile), end);
        if (name < 0)
            return std::nullopt;
        const qsizetype begin = output.lastIndexOf('\n', name) + 1;
        const bool isLast = part == region.includes.size();
        at = isLast ? output.size() : output.indexOf(otherFileBegins, begin);
        if (at < 0)
            return std::nullopt;
        text += QByteArrayView(output).sliced(begin, at - begin);
        if (!isLast)
            text.append(QByteArrayView(region.includes[part].text))
                .append(lineDirective("# ", region.includes[part].nextLine, region, " 2"));
    }
    return text.append(QByteArrayView(region.after));
}

} // namespace

Result<std::optional<QByteArray>> patched(const QByteArray& preprocessed, const FileEdit& edit,
                                          const PreprocessAlone& preprocess) {
    std::optional<Region> region = RegionFinder({preprocessed.cbegin(), preprocessed.cend()}, edit).find();
    const std::optional<QByteArray> alone = region ? standingAlone(edit, *region) : std::nullopt;
    return alone ? rejoined(WD_TRY(preprocess(*alone)), *region) : std::nullopt;
}

} // namespace warpdesk::preview
