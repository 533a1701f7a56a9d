"""Makes things go wrong, and checks what docs/reliability.md promises."""
