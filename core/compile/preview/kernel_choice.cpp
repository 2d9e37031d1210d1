#include "core/compile/preview/kernel_choice.h"

#include "core/base/demangle.h"
#include "core/compile/preview/instances.h"

#include <algorithm>

namespace warpdesk::preview {
namespace {

class KernelChooser {
public:
    KernelChooser(const Outline& outline, const KernelHints& hints)
        : outline_(outline), hints_(hints), edited_(declarationAtLine()) {}

    std::vector<SliceRoots> choose() {
        std::vector<std::size_t> kernels = usersKernels();
        std::ranges::stable_partition(kernels, [&](std::size_t kernel) { return isNameOf(kernel, hints_.selected); });
        std::ranges::stable_partition(kernels, [&](std::size_t kernel) { return kernel == edited_; });
        // Each look costs a slice, and host code is in none.
        constexpr std::size_t mostLooks = 32;
        const bool mayBeUsed = edited_ && !declaration(*edited_).isHostFunction();
        for (std::size_t look = 0; mayBeUsed && look < std::min(mostLooks, kernels.size()); ++look) {
            const auto ways = waysTo(kernels[look], true);
            if (!ways.empty() && (kernels[look] == edited_ || sliceFor(outline_, ways.front()).holds[*edited_]))
                return ways;
        }
        for (const std::size_t kernel : kernels)
            if (const auto ways = waysTo(kernel, false); !ways.empty())
                return ways;
        return {};
    }

private:
    [[nodiscard]] const Declaration& declaration(std::size_t index) const { return outline_.declarations()[index]; }

    [[nodiscard]] std::optional<std::size_t> declarationAtLine() const {
        const PreprocessedText& text = outline_.text();
        std::unordered_map<std::string_view, bool> isEditedByName;
        // The user's files come late.
        for (std::size_t index = outline_.declarations().size(); hints_.line > 0 && index-- > 0;) {
            const TokenRange tokens = declaration(index).tokens;
            const LineMarker first = LineMarker::parse(text.markerBefore(tokens.begin)).value_or(LineMarker());
            const auto [isEdited, isNew] = isEditedByName.try_emplace(first.quotedFile);
            if (isNew)
                isEdited->second = hints_.isEditedFile(first.file());
            if (isEdited->second && text.placeOf(tokens.begin).line <= hints_.line)
                return hints_.line <= text.placeOf(tokens.end - 1).line ? std::optional(index) : std::nullopt;
        }
        return std::nullopt;
    }

    [[nodiscard]] std::vector<std::size_t> usersKernels() const {
        std::vector<std::size_t> kernels;
        for (std::size_t index = 0; index < outline_.declarations().size(); ++index)
            if (const Declaration& kernel = declaration(index);
                kernel.isKernel && kernel.kind == Declaration::Kind::Function && !kernel.body.isEmpty() &&
                hints_.isUsersFile(outline_.text().placeOf(kernel.body.begin).file()))
                kernels.push_back(index);
        return kernels;
    }

    [[nodiscard]] bool isNameOf(std::size_t kernel, const QString& demangled) const {
        return unqualifiedName(demangled) == tokenText(declaration(kernel).name());
    }

    /// An earlier instance is quickest, but an edit outside the kernel's own code may have replaced it.
    [[nodiscard]] std::vector<SliceRoots> waysTo(std::size_t kernel, bool trustsEarlier) const {
        if (declaration(kernel).templateParameters.isEmpty())
            return {{kernel}};
        const QStringList names = QStringList{hints_.selected} + hints_.built;
        const auto known = std::ranges::find_if(names, [&](const QString& one) { return isNameOf(kernel, one); });
        std::vector found{known != names.end() ? instanceOfName(outline_, kernel, *known) : std::nullopt,
                          instanceOfLaunch(outline_, kernel), instanceOfLaunchers(outline_, kernel)};
        if (!trustsEarlier)
            std::ranges::rotate(found, found.begin() + 1);
        std::vector<SliceRoots> ways;
        for (const auto& way : found)
            if (way)
                ways.push_back(*way);
        return ways;
    }

    const Outline& outline_;
    const KernelHints& hints_;
    std::optional<std::size_t> edited_;
};

} // namespace

std::vector<SliceRoots> slicesToTry(const Outline& outline, const KernelHints& hints) {
    return KernelChooser(outline, hints).choose();
}

} // namespace warpdesk::preview
