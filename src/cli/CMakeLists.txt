foreach(tool studio lsp)
  if(TARGET butai_${tool})
    list(APPEND tools ${tool})
  endif()
endforeach()
butai_layer(cli USES player lang check ${tools} PACKAGES jansson libwebp libwebpmux)
butai_embed(cli STARTER_FILES templates/starter *)
butai_embed(cli DOC_FILES docs/diagnostics *.md)
target_compile_definitions(butai_cli PUBLIC BUTAI_VERSION="${PROJECT_VERSION}")

add_executable(butai main.c)
target_link_libraries(butai PRIVATE -Wl,--whole-archive butai_cli -Wl,--no-whole-archive butai_warnings)

add_subdirectory(shipped)
