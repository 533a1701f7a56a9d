/* Files by their descriptors. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Writes every byte, however many calls that takes. Sets errno on failure. */
bool file_write_all(int file, const char *bytes, size_t length);
