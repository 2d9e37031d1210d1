#include "core/compile/device_reach.h"

#include <algorithm>
#include <utility>

namespace warpdesk {
namespace {

bool isAnyOf(SourceOutline::Token token, std::initializer_list<SourceOutline::Token> words) {
    return std::ranges::find(words, token) != words.end();
}

/// The types, constants and constexpr functions that it declares. A variable of the host's has no name here.
std::vector<SourceOutline::Token> namesDeclaredBy(const SourceOutline::Declaration& declaration) {
    const auto& [tokens, head, members, functionName, isTemplate, isInNamespace] = declaration;
    if (!functionName.empty())
        return {functionName};
    std::vector<SourceOutline::Token> names;
    if (!declaration.hasAnyOf(
            {"const", "constexpr", "typedef", "using", "namespace", "struct", "class", "union", "enum", "concept"}))
        return names;
    bool inValue = false;
    for (std::size_t at = 1; at < head.size(); ++at) {
        if (!inValue && isAnyOf(head[at], {"=", ";", ",", "[", "{", ":", "final"}) && isIdentifier(head[at - 1]) &&
            !isAnyOf(head[at - 1], {"struct", "class", "union", "enum"}))
            names.push_back(head[at - 1]);
        inValue = head[at] == "=" || (inValue && head[at] != ",");
    }
    // Enumerators, and the name in "typedef float (*Operation)(float)".
    const bool isEnum = declaration.hasAnyOf({"enum"});
    const bool mayHideName = declaration.hasAnyOf({"typedef"}) && members.empty();
    for (std::size_t at = 2; at < tokens.size(); ++at)
        if ((isEnum && isAnyOf(tokens[at - 1], {"{", ","})) ||
            (mayHideName && tokens[at - 2] == "(" && tokens[at - 1] == "*"))
            names.push_back(tokens[at]);
    return names;
}

/// These name nothing by which they could be found.
bool isAlwaysNeeded(const SourceOutline::Declaration& declaration) {
    const auto& head = declaration.head;
    if (head.size() > 3 && head[0] == "using" && head[1] == "namespace")
        return head[2] != "thrust" && !(head[2] == "std" && head[3] == "::");
    return declaration.functionName == "operator" && declaration.hasAnyOf({"constexpr"});
}

} // namespace

DeviceReach::DeviceReach(const std::vector<SourceOutline>& outlines) {
    for (const SourceOutline& outline : outlines)
        for (const Token directive : outline.directives)
            if (const auto words = cppTokens(directive.substr(1)); words.size() > 1 && words[0] == "define")
                std::copy(words.begin() + 2, words.end(), std::back_inserter(macros_[words[1]]));
    addMacrosFor(deviceWords_);
    addMacrosFor(kernelWords_);
    std::vector<Token> roots;
    for (const SourceOutline& outline : outlines)
        for (const Declaration& declaration : outline.declarations) {
            if (isForDevice(declaration) || isAlwaysNeeded(declaration))
                need(declaration, roots);
            else if (!isHostFunction(declaration))
                for (const Token name : namesDeclaredBy(declaration))
                    declared_[name].push_back(&declaration);
        }
    use(std::move(roots));
}

void DeviceReach::addMacrosFor(std::unordered_set<Token>& words) const {
    for (std::size_t known = 0; std::exchange(known, words.size()) != words.size();)
        for (const auto& [name, body] : macros_)
            if (std::ranges::any_of(body, [&](Token word) { return words.contains(word); }))
                words.insert(name);
}

bool DeviceReach::isKernel(const Declaration& declaration) const {
    return std::ranges::any_of(declaration.head, [&](Token word) { return kernelWords_.contains(word); });
}

bool DeviceReach::isForDevice(const Declaration& declaration) const {
    return std::ranges::any_of(declaration.head, [&](Token word) { return deviceWords_.contains(word); });
}

bool DeviceReach::isHostFunction(const Declaration& declaration) const {
    return !declaration.functionName.empty() && !isForDevice(declaration) &&
           !declaration.hasAnyOf({"constexpr", "consteval", "default", "delete"});
}

void DeviceReach::addHostMembers(const Declaration& declaration, std::vector<const Declaration*>& members) const {
    for (const Declaration& member : declaration.members) {
        if (isHostFunction(member))
            members.push_back(&member);
        addHostMembers(member, members);
    }
}

void DeviceReach::need(const Declaration& declaration, std::vector<Token>& tokens) {
    if (!needed_.insert(&declaration).second)
        return;
    // "using namespace std" alone is no use of it.
    if (declaration.hasAnyOf({"using"}) && declaration.hasAnyOf({"namespace"}) && declaration.hasAnyOf({"std"}))
        return;
    std::vector<const Declaration*> hostMembers;
    addHostMembers(declaration, hostMembers);
    auto host = hostMembers.begin();
    for (const Token token : declaration.tokens) {
        if (host == hostMembers.end() || token.data() < (*host)->tokens.front().data())
            tokens.push_back(token);
        else if (token.data() == (*host)->tokens.back().data())
            ++host;
    }
}

void DeviceReach::use(std::vector<Token> tokens) {
    while (!tokens.empty()) {
        const Token name = tokens.back();
        tokens.pop_back();
        if (!isIdentifier(name) || !used_.insert(name).second)
            continue;
        if (const auto macro = macros_.find(name); macro != macros_.end())
            tokens.insert(tokens.end(), macro->second.begin(), macro->second.end());
        if (const auto found = declared_.find(name); found != declared_.end())
            for (const Declaration* declaration : found->second)
                need(*declaration, tokens);
    }
}

void DeviceReach::addUnneeded(const Declaration& declaration, std::vector<const Declaration*>& unneeded) const {
    if (needed_.contains(&declaration))
        addHostMembers(declaration, unneeded);
    else
        unneeded.push_back(&declaration);
}

} // namespace warpdesk
