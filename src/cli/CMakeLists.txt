butai_layer(cli USES player lang check PACKAGES jansson)
butai_embed(cli STARTER_FILES templates/starter *)
butai_embed(cli DOC_FILES docs diagnostics.md)
target_compile_definitions(butai_cli PUBLIC BUTAI_VERSION="${PROJECT_VERSION}")

add_executable(butai main.c)
target_link_libraries(butai PRIVATE butai_cli butai_warnings)
