cmake_minimum_required(VERSION 3.20)
project(butai VERSION 0.1.0 LANGUAGES C CXX)

option(BUTAI_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(BUTAI_WERROR "Treat warnings as errors" OFF)
option(BUTAI_TESTS "Build the unit tests" OFF)
option(BUTAI_FUZZ "Build butai-fuzz on libFuzzer; needs clang and BUTAI_SANITIZE" OFF)

set(CMAKE_C_STANDARD 17)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
# Assertions stay on in every build. Contraction would let pictures differ between machines.
add_compile_options(-ffp-contract=off)
if(BUTAI_SANITIZE)
  # Line tables are all that a report needs, and they compile much faster.
  add_compile_options(-g1 -O1 -fsanitize=address,undefined -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -fno-pie)
  # The tests start the program thousands of times. This spares each start 300,000 relocations, and
  # a second copy of the sanitizers' runtime.
  add_link_options(-fsanitize=address,undefined -no-pie
                   "$<$<C_COMPILER_ID:GNU>:-static-libasan;-static-libubsan;-rdynamic>")
else()
  add_compile_options(-g -O2)
endif()
if(BUTAI_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
  add_link_options(-fsanitize=fuzzer-no-link)
endif()

add_library(butai_warnings INTERFACE)
target_compile_options(butai_warnings INTERFACE
  -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wformat=2 -Wundef -Wvla -Wwrite-strings
  "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
  $<$<BOOL:${BUTAI_WERROR}>:-Werror>)

find_package(PkgConfig REQUIRED)
include(cmake/Layers.cmake)

# Lowest first; docs/architecture.md says what each owns.
foreach(layer base formats text vm shader sprite field stage actor story ui draw audio platform player lang
              check studio lsp cli)
  add_subdirectory(src/${layer})
endforeach()

include(cmake/Install.cmake)

add_subdirectory(bench EXCLUDE_FROM_ALL)

if(BUTAI_TESTS)
  enable_testing()
  add_subdirectory(tests/unit)
endif()
if(BUTAI_TESTS OR BUTAI_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
