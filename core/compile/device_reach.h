#pragma once

#include "core/compile/source_outline.h"

#include <unordered_map>
#include <unordered_set>

namespace warpdesk {

/// Which declarations device code needs: its own, and each type and constant that those name, directly or not.
/// Scopes are ignored, so it may keep too much. It points into the outlines.
class DeviceReach {
public:
    using Token = SourceOutline::Token;
    using Declaration = SourceOutline::Declaration;

    explicit DeviceReach(const std::vector<SourceOutline>& outlines);

    /// Takes in what these tokens name, which must outlive this object.
    void use(std::vector<Token> tokens);
    [[nodiscard]] bool uses(Token name) const { return used_.contains(name); }
    [[nodiscard]] bool isMacro(Token name) const { return macros_.contains(name); }
    /// Whether it names a macro, type or constant outside any function.
    [[nodiscard]] bool isGlobal(Token name) const { return macros_.contains(name) || declared_.contains(name); }

    /// Appends what the device does not need of a declaration: all of it, nothing, or some member functions.
    void addUnneeded(const Declaration& declaration, std::vector<const Declaration*>& unneeded) const;
    [[nodiscard]] bool isForDevice(const Declaration& declaration) const;
    [[nodiscard]] bool isKernel(const Declaration& declaration) const;
    [[nodiscard]] bool isHostFunction(const Declaration& declaration) const;

private:
    /// Adds the macros that stand for any of the words, directly or not.
    void addMacrosFor(std::unordered_set<Token>& words) const;
    void addHostMembers(const Declaration& declaration, std::vector<const Declaration*>& members) const;
    /// Marks the declaration as needed, and appends its tokens but for those of host member functions.
    void need(const Declaration& declaration, std::vector<Token>& tokens);

    std::unordered_set<Token> deviceWords_{"__global__", "__device__", "__constant__", "__managed__", "__shared__"};
    std::unordered_set<Token> kernelWords_{"__global__"};
    std::unordered_map<Token, std::vector<Token>> macros_;
    std::unordered_map<Token, std::vector<const Declaration*>> declared_;
    std::unordered_set<Token> used_;
    std::unordered_set<const Declaration*> needed_;
};

} // namespace warpdesk
