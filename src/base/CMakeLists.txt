butai_layer(base PACKAGES icu-uc libxxhash LIBRARIES m)
include("${PROJECT_SOURCE_DIR}/cmake/DiagCodes.cmake")
