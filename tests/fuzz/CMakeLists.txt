# A project of its own, since it needs clang and only the parsers' sources. tests/fuzz/run builds and runs it.
cmake_minimum_required(VERSION 3.22)
project(WarpdeskFuzzers LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)

find_package(Qt6 6.4 REQUIRED COMPONENTS Core)
find_package(tl-expected REQUIRED)

# Qt's assertions stay on, and libstdc++'s are added: they see an index that is wrong but stays inside an allocation.
add_compile_options(-O1 -gline-tables-only -ffunction-sections -fsanitize=address,undefined,fuzzer-no-link
                    -fno-sanitize-recover=all)
add_compile_definitions(_GLIBCXX_ASSERTIONS QT_FORCE_ASSERTS)
# Functions that no fuzzer reaches are dropped, so what they call need not be built.
add_link_options(-fsanitize=address,undefined,fuzzer LINKER:--gc-sections,-z,start-stop-gc)
include_directories(${root})
link_libraries(Qt6::Core tl::expected iberty)

# One translation unit from files of core/, so that Qt's headers are read once.
function(fuzz_library name)
  list(TRANSFORM ARGN REPLACE "(.+)" "${root}/core/\\1.cpp")
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  add_library(${name} STATIC ${sources})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

fuzz_library(base base/bounded_demangler base/demangle base/diagnostic base/dim3 base/format base/number_text
             base/version os/files os/size_limit serial/table)
file(GLOB tables ${root}/resources/tables/* ${root}/resources/reference/*)
qt_add_resources(base tables PREFIX / BASE ${root}/resources FILES ${tables})
fuzz_library(ptx arch/* ptx/*)
fuzz_library(listing inspect/call_graph inspect/flow/* inspect/ptx_listing)
fuzz_library(logs compile/assembler/assembler_log compile/assembler/explain* compile/frontend/front_end_log)
fuzz_library(sass inspect/flow/flow_graph inspect/flow/loops inspect/sass/mix inspect/sass/pressure inspect/sass/reference
             inspect/sass/sass inspect/sass/sass_flow inspect/sass/sass_text inspect/sass/waits os/child_process os/folder_lock os/poller os/process
             os/scratch_folder)
fuzz_library(npy launch/data/array launch/data/element_type launch/data/npy)
fuzz_library(cdfy inspect/binary/cudafy)
fuzz_library(frames worker/frames worker/packet)
fuzz_library(capture capture/capture launch/data/tensor_map)
fuzz_library(debuginfo inspect/debuginfo/* launch/data/element_type launch/signature/number_names launch/signature/slot
             launch/signature/slot_types)
fuzz_library(database os/command project/command_words project/compiler_call project/compiler_flags project/database
             project/known_flags project/ninja_file project/path_match project/project_files project/setting serial/json_file)
fuzz_library(counters counters/hardware_counters counters/ncu_pages)
fuzz_library(emulator emulator/* emulator/*/*)

function(fuzzer name)
  add_executable(${name}-fuzzer ${name}_fuzzer.cpp)
  target_link_libraries(${name}-fuzzer PRIVATE ${ARGN} base)
endfunction()

fuzzer(ptx listing ptx)
fuzzer(emulator emulator ptx)
fuzzer(logs logs ptx)
fuzzer(sass sass ptx)
fuzzer(npy npy)
fuzzer(cdfy cdfy)
fuzzer(frames frames ptx)
fuzzer(capture capture ptx)
fuzzer(debuginfo debuginfo ptx dw elf)
fuzzer(database database ptx)
fuzzer(counters counters)
