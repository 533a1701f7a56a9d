_smelt() {
    local current=${COMP_WORDS[COMP_CWORD]} words
    case ${COMP_WORDS[1]} in
@FLAGS@
    esac
    [[ $current == -* ]] || words=
    [ "$COMP_CWORD" -gt 1 ] || words='@COMMANDS@'
    COMPREPLY=($(compgen -W "$words" -- "$current"))
}
complete -o default -F _smelt smelt
