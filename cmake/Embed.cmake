# Script: writes FILES, named relative to ROOT, to OUTPUT as the EmbeddedFile table SYMBOL.
set(table "")
foreach(file IN LISTS FILES)
  file(RELATIVE_PATH name "${ROOT}" "${file}")
  file(SIZE "${file}" size)
  file(READ "${file}" bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND table "    {\"${name}\", {\"${bytes}\", ${size}}},\n")
endforeach()
file(WRITE "${OUTPUT}"
     "#include \"base/embedded.h\"\n\nconst EmbeddedFile ${SYMBOL}[] = {\n${table}    {0},\n};\n")
