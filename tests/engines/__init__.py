"""One suite for every engine. See README.md."""
