# What `make lint` needs.
debian git clang-format clang-tidy flake8 mypy
