find_package(Qt6 REQUIRED COMPONENTS Test)
find_package(rapidcheck REQUIRED)

add_compile_options(-O0)

warpdesk_sources(sources support)
add_library(warpdesk-test-support STATIC ${sources})
target_link_libraries(warpdesk-test-support PUBLIC warpdesk-core Qt6::Test rapidcheck)
set_source_files_properties(support/fixtures.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
                            COMPILE_DEFINITIONS WARPDESK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# A program with a main of its own must be able to leave this one out.
set_source_files_properties(support/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_precompile_headers(warpdesk-test-support PRIVATE <QtTest> <tl/expected.hpp> <stop_token> <thread>)

# A file in which a case was skipped, and none failed, shows as skipped.
set(show_skips SKIP_REGULAR_EXPRESSION "Totals: [0-9]+ passed, 0 failed, [1-9][0-9]* skipped")
# With WARPDESK_SKIPS_FAIL set while configuring, it fails instead, unless it has the label gpu or the skip's reason
# ends in "GPU.". CMake's regular expressions have no negation, so this one lists the other endings.
set(fail_on_skips FAIL_REGULAR_EXPRESSION "SKIP   : [^\n]*([^G]...|[^P]..|[^U].|[^.])\n")

# One program for the given folders, and one CTest test for each <name>_test.cpp in them.
# The test of the file named by ON_REQUEST, such as "slurm", has that label and runs only with `ctest -C slurm`.
function(warpdesk_tests program)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "LABEL;ON_REQUEST" "FOLDERS;LIBRARIES")
  warpdesk_sources(sources ${arg_FOLDERS})
  list(FILTER sources EXCLUDE REGEX "/tests/differential/(suites|recorder)/")
  add_executable(${program} ${sources})
  set_target_properties(${program} PROPERTIES AUTOMOC ON)
  target_link_libraries(${program} PRIVATE warpdesk-test-support ${arg_LIBRARIES})
  target_include_directories(${program} SYSTEM PRIVATE ${WARPDESK_CUDA_INCLUDE})
  if(warpdesk-ui IN_LIST arg_LIBRARIES)
    target_precompile_headers(${program} PRIVATE <QtTest> <QtWidgets> <tl/expected.hpp> <stop_token>)
  else()
    target_precompile_headers(${program} REUSE_FROM warpdesk-test-support)
  endif()
  add_dependencies(${program} warpdesk-worker)
  set(on_skips ${show_skips})
  if("$ENV{WARPDESK_SKIPS_FAIL}" AND NOT "${arg_LABEL}" STREQUAL "gpu")
    set(on_skips ${fail_on_skips})
  endif()
  list(FILTER sources INCLUDE REGEX "_test\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    set(request)
    if(name STREQUAL "${arg_ON_REQUEST}_test")
      set(request ${arg_ON_REQUEST})
    endif()
    add_test(NAME ${program}/${name} COMMAND ${program} ${name} CONFIGURATIONS ${request})
    set_tests_properties(${program}/${name} PROPERTIES LABELS "${arg_LABEL}${request}"
                         ENVIRONMENT QT_QPA_PLATFORM=offscreen ${on_skips})
  endforeach()
endfunction()

warpdesk_tests(core-tests FOLDERS core/base core/os core/worker core/arch core/ptx core/toolchain core/compile core/build)
warpdesk_tests(inspect-tests FOLDERS core/inspect)
warpdesk_tests(device-tests FOLDERS core/device core/doctor ON_REQUEST stub)
warpdesk_tests(launch-tests FOLDERS core/launch)
warpdesk_tests(run-tests FOLDERS core/run core/sweep core/advice core/counters)
warpdesk_tests(program-tests FOLDERS core/program)
warpdesk_tests(emulator-tests FOLDERS core/emulator LIBRARIES warpdesk-emulator)
warpdesk_tests(differential-tests FOLDERS differential LIBRARIES warpdesk-emulator warpdesk-differential)
warpdesk_tests(project-tests FOLDERS core/project core/options core/project_file core/language)
warpdesk_tests(remote-tests FOLDERS remote ON_REQUEST slurm)
warpdesk_tests(cli-tests FOLDERS cli ON_REQUEST wheels)
find_library(WARPDESK_XCB xcb REQUIRED)
warpdesk_tests(ui-tests FOLDERS ui LIBRARIES warpdesk-ui ${WARPDESK_XCB})
add_dependencies(ui-tests warpdesk)
warpdesk_tests(gpu-tests FOLDERS gpu LABEL gpu)

warpdesk_sources(sources differential/suites)
add_library(warpdesk-differential STATIC ${sources})
target_link_libraries(warpdesk-differential PUBLIC warpdesk-test-support)
target_precompile_headers(warpdesk-differential REUSE_FROM warpdesk-test-support)

# Run by hand on a machine with a GPU: docs/emulator-instructions.md has the commands.
add_executable(differential-recorder differential/recorder/main.cpp)
target_link_libraries(differential-recorder PRIVATE warpdesk-differential warpdesk-native)
target_precompile_headers(differential-recorder REUSE_FROM warpdesk-test-support)

# What the emulator and a GPU must both do, once more on the GPU.
function(warpdesk_repeat_on_gpu program)
  foreach(name IN LISTS ARGN)
    add_test(NAME gpu-tests/${name} COMMAND ${program} ${name})
    set_tests_properties(gpu-tests/${name} PROPERTIES LABELS gpu ENVIRONMENT WARPDESK_TEST_DEVICE=cuda:0 ${show_skips})
  endforeach()
endfunction()
warpdesk_repeat_on_gpu(run-tests kernel_run_test example_results_test device_link_test struct_arguments_test
                       device_memory_test)
warpdesk_repeat_on_gpu(program-tests runtime_calls_test capture_test)

foreach(folder IN ITEMS doubles benchmarks)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()
