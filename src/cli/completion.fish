# Completions for smelt.
@FLAGS@
