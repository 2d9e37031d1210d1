# The overlay is loaded into compilers, which have neither our C++ library nor a sanitizer's runtime.
add_library(warpdesk-overlay-code OBJECT overlay/overlay.cpp)
target_compile_options(warpdesk-overlay-code PRIVATE -O2 -fno-sanitize=all -fno-exceptions)
add_library(warpdesk-overlay MODULE $<TARGET_OBJECTS:warpdesk-overlay-code>)
target_link_options(warpdesk-overlay PRIVATE -fno-sanitize=all LINKER:--as-needed)
set_target_properties(warpdesk-overlay PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/warpdesk)

set(system_libraries)
foreach(name IN ITEMS dw elf iberty lz4 zstd)
  find_library(WARPDESK_LIBRARY_${name} ${name} REQUIRED)
  list(APPEND system_libraries ${WARPDESK_LIBRARY_${name}})
endforeach()
warpdesk_sources(sources base os serial worker arch toolchain device project compile machine build options examine doctor run
                 counters advice sweep debug project_file report language capture program)
# These go through large texts and buffers byte by byte.
warpdesk_sources(hot_sources ptx compile/preview inspect launch)
list(APPEND hot_sources ${CMAKE_CURRENT_SOURCE_DIR}/compile/source/cpp_tokens.cpp)
list(REMOVE_ITEM sources ${hot_sources})

add_library(warpdesk-core-hot OBJECT ${hot_sources})
target_link_libraries(warpdesk-core-hot PRIVATE Qt6::Core tl::expected Threads::Threads)
target_precompile_headers(warpdesk-core-hot PRIVATE <QtCore> <tl/expected.hpp> <condition_variable> <stop_token> <thread>)

add_library(warpdesk-core STATIC ${sources} $<TARGET_OBJECTS:warpdesk-core-hot>)
target_link_libraries(warpdesk-core PUBLIC Qt6::Core tl::expected Threads::Threads PRIVATE ${system_libraries})
target_compile_options(warpdesk-core PRIVATE "${light_optimisation}")
target_precompile_headers(warpdesk-core REUSE_FROM warpdesk-core-hot)
set_source_files_properties(worker/worker_copy.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
                            COMPILE_DEFINITIONS WARPDESK_HOST_LIBRARIES="${host_libraries}")
warpdesk_embed(warpdesk-core tables prelude preview reference examples)

warpdesk_sources(sources emulator)
add_library(warpdesk-emulator STATIC ${sources})
set_target_properties(warpdesk-emulator PROPERTIES LINKER_LANGUAGE CXX)
target_link_libraries(warpdesk-emulator PUBLIC warpdesk-core)
target_precompile_headers(warpdesk-emulator PRIVATE <QHash> <QMap> <QStringList> <tl/expected.hpp> <algorithm> <deque>
                          <functional> <memory> <mutex> <span> <stop_token> <unordered_map>)
# Each operation must round as PTX says, so the compiler may neither fuse them nor assume a rounding mode.
target_compile_options(warpdesk-emulator PRIVATE -ffp-contract=off -frounding-math -fno-math-errno
                       $<$<CONFIG:Release>:-O3>)
# These read no exception flags, and set a rounding mode only around whole loops. Otherwise fma would not vectorise.
list(FILTER sources INCLUDE REGEX "/operations/float_[a-z]*\\.cpp$")
set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS "-fno-rounding-math;-fno-trapping-math"
                            SKIP_PRECOMPILE_HEADERS ON)

# NVIDIA's headers are for this library and the tests alone; the libraries themselves are opened at run time.
find_program(WARPDESK_NVCC nvcc)
if(WARPDESK_NVCC)
  file(REAL_PATH ${WARPDESK_NVCC} nvcc)
  cmake_path(GET nvcc PARENT_PATH nvcc_folder)
endif()
set(data_home "$ENV{XDG_DATA_HOME}")
if(NOT data_home)
  set(data_home "$ENV{HOME}/.local/share")
endif()
find_path(WARPDESK_CUDA_INCLUDE nvrtc.h REQUIRED
          HINTS ENV CUDA_HOME ENV CUDA_PATH ${nvcc_folder}/.. /usr/local/cuda /opt/cuda ${data_home}/warpdesk/cuda
          PATH_SUFFIXES include targets/${CMAKE_SYSTEM_PROCESSOR}-linux/include)

warpdesk_sources(sources native)
add_library(warpdesk-native STATIC ${sources})
target_include_directories(warpdesk-native SYSTEM PUBLIC ${WARPDESK_CUDA_INCLUDE})
target_link_libraries(warpdesk-native PUBLIC warpdesk-core PRIVATE warpdesk-emulator)
target_precompile_headers(warpdesk-native REUSE_FROM warpdesk-core-hot)

# These two are loaded into the user's program. They show it CUDA's names alone.
function(warpdesk_program_library name folder)
  warpdesk_sources(sources ${folder})
  add_library(${name} SHARED ${sources})
  target_include_directories(${name} SYSTEM PRIVATE ${WARPDESK_CUDA_INCLUDE})
  target_link_libraries(${name} PRIVATE ${ARGN})
  target_link_options(${name} PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/runtime/exports.map
                      LINKER:--as-needed,--no-undefined,--disable-new-dtags,--wrap=__cxa_atexit)
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/warpdesk
                        BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN/../../lib INSTALL_RPATH_USE_LINK_PATH ON)
  target_compile_options(${name} PRIVATE "${light_optimisation}")
  target_precompile_headers(${name} PRIVATE <QtCore> <tl/expected.hpp> <mutex> <stop_token>)
endfunction()
warpdesk_program_library(warpdesk-runtime runtime warpdesk-emulator)
warpdesk_program_library(warpdesk-watch watch warpdesk-core)
set_source_files_properties(runtime/matrix_product.cpp PROPERTIES COMPILE_OPTIONS -O3 SKIP_PRECOMPILE_HEADERS ON
                            SKIP_UNITY_BUILD_INCLUSION ON)
