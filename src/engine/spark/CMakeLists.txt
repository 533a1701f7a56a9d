pkg_check_modules(SPARK_LIBS REQUIRED IMPORTED_TARGET libcurl libprotobuf-c)
find_program(PROTOC_C protoc-c REQUIRED)

set(generated ${PROJECT_BINARY_DIR}/generated)
add_custom_command(OUTPUT ${generated}/connect.pb-c.c ${generated}/connect.pb-c.h
                   COMMAND ${PROTOC_C} --c_out=${generated} connect.proto
                   WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
                   DEPENDS connect.proto)

add_smelt_module(spark ${generated}/connect.pb-c.c ${PROJECT_SOURCE_DIR}/src/sql/lexer.c)
target_link_libraries(smelt-spark PRIVATE PkgConfig::SPARK_LIBS)

# The Arrow codec alone, for its tests.
add_library(smelt-ipc STATIC EXCLUDE_FROM_ALL ipc_read.c ipc_write.c)
target_link_libraries(smelt-ipc PUBLIC smelt-base)
