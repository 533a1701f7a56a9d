# Generates the table of src/base/embedded.h: every file under src/ that is not code to compile,
# and under "vendor/" the libraries that set-up has put in .deps/embed.

set(EMBEDDED_SOURCE ${PROJECT_BINARY_DIR}/generated/embedded_files.c)
set(embedded_inputs "")
set(embedded_data "")
set(embedded_table "")

macro(embed_folder folder)
  file(GLOB_RECURSE paths CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*)
  list(FILTER paths EXCLUDE REGEX "\\.(c|h|inc|proto|pyc)$|CMakeLists\\.txt$")
  foreach(path ${paths})
    string(MAKE_C_IDENTIFIER "file_${path}" symbol)
    file(SIZE ${folder}/${path} size)
    list(APPEND embedded_inputs ${folder}/${path})
    string(APPEND embedded_data "EMBED(${symbol}, \"${folder}/${path}\");\n")
    string(APPEND embedded_table "    {\"${path}\", ${symbol}, ${size}, NULL},\n")
  endforeach()
endmacro()

embed_folder(${PROJECT_SOURCE_DIR}/src)
embed_folder(${PROJECT_SOURCE_DIR}/.deps/embed)

# The table holds each file's size, so an edit makes it anew.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${embedded_inputs})
configure_file(cmake/embedded_files.c.in ${EMBEDDED_SOURCE} @ONLY)
set_source_files_properties(${EMBEDDED_SOURCE} PROPERTIES OBJECT_DEPENDS "${embedded_inputs}")
