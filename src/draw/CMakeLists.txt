# wgpu-native has no pkg-config file. CMake gives whatever links it an rpath to where it was found.
set(prefixes $ENV{WGPU_PREFIX} build/deps)
list(TRANSFORM prefixes PREPEND "${PROJECT_SOURCE_DIR}/" REGEX "^[^/]")
find_path(WGPU_INCLUDE_DIRECTORY wgpu.h REQUIRED HINTS ${prefixes}
          PATH_SUFFIXES include include/webgpu webgpu)
find_library(WGPU_LIBRARY wgpu_native REQUIRED HINTS ${prefixes} PATH_SUFFIXES lib)

butai_layer(draw USES base formats text stage LIBRARIES "${WGPU_LIBRARY}" m)
target_include_directories(butai_draw SYSTEM PRIVATE "${WGPU_INCLUDE_DIRECTORY}")
# Vector loads that straddle the stores of an Affine's fields must wait for them, on every quad.
target_compile_options(butai_draw PRIVATE -fno-tree-slp-vectorize)
butai_embed(draw SHADER_FILES src/draw/wgsl *.wgsl)
