butai_layer(text USES base formats PACKAGES freetype2 harfbuzz icu-uc LIBRARIES m)

find_path(BUTAI_FONT_DIRECTORY BIZUDPGothic-Regular.ttf REQUIRED
          PATHS /usr/share/fonts /usr/local/share/fonts PATH_SUFFIXES truetype/bizud-gothic
          DOC "The folder that holds the regular and bold faces of BIZ UDPGothic")
target_compile_definitions(butai_text PRIVATE "FONT_DIRECTORY=\"${BUTAI_FONT_DIRECTORY}\"")
