butai_layer(base PACKAGES icu-uc libxxhash)
include("${PROJECT_SOURCE_DIR}/cmake/DiagCodes.cmake")
