#include "core/project/setting.h"

namespace warpdesk {

QStringList wordsOf(const Setting& setting) {
    switch (setting.kind) {
    case Setting::Kind::Macro: return {"-D" + setting.value};
    case Setting::Kind::Folder: return {"-I", setting.value};
    case Setting::Kind::SystemFolder: return {"-isystem", setting.value};
    case Setting::Kind::Standard: return {"-std=c++" + setting.value};
    case Setting::Kind::Target: return {"-arch=" + setting.value};
    case Setting::Kind::Flag:
    case Setting::Kind::GuardedFlag: break;
    }
    return {setting.value};
}

} // namespace warpdesk
