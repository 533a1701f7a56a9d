find_path(DUCKDB_INCLUDE_DIR duckdb.h REQUIRED)
find_library(DUCKDB_LIBRARY duckdb REQUIRED)

add_smelt_module(duckdb)
target_include_directories(smelt-duckdb SYSTEM PRIVATE ${DUCKDB_INCLUDE_DIR})
target_link_libraries(smelt-duckdb PRIVATE ${DUCKDB_LIBRARY})

option(SMELT_BUNDLE_DUCKDB "Install DuckDB's library beside the module" ON)
if(SMELT_BUNDLE_DUCKDB)
  install(CODE "file(INSTALL \"${DUCKDB_LIBRARY}\" FOLLOW_SYMLINK_CHAIN
                     DESTINATION \"\${CMAKE_INSTALL_PREFIX}/${SMELT_LIBRARY_DIR}\")")
endif()
