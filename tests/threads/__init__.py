"""Work that keeps several threads busy, for `make test-threads` to run under ThreadSanitizer."""
