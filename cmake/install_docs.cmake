# The manual, licences and shell completions. The program itself prints what describes its commands.

foreach(entry
        "man;man/man1;smelt.1"
        "bash;bash-completion/completions;smelt"
        "zsh;zsh/vendor-completions;_smelt"
        "fish;fish/vendor_completions.d;smelt.fish")
  list(POP_FRONT entry format folder name)
  set(printed ${PROJECT_BINARY_DIR}/generated/${name})
  install(CODE "execute_process(COMMAND \"$<TARGET_FILE:smelt>\" completions ${format}
                                OUTPUT_FILE \"${printed}\" COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${printed} DESTINATION share/${folder})
endforeach()

install(FILES README.md CHANGELOG.md ARCHITECTURE.md LICENSE DESTINATION share/doc/smelt)
install(DIRECTORY docs DESTINATION share/doc/smelt)
install(FILES .deps/duckdb/LICENSE DESTINATION share/doc/smelt/licenses RENAME duckdb OPTIONAL)
install(FILES .deps/embed/vendor/dagre.LICENSE DESTINATION share/doc/smelt/licenses RENAME dagre)
