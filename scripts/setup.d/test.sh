# What `make test` needs.
debian curl git python3 python3-pytest python3-pytest-xdist python3-yaml python3-jinja2 python3-jsonschema tzdata
