/* jansson, with GLib's clean-up, and the versioned JSON files that smelt keeps. */
#pragma once

#include "base/workspace.h"

#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* Gives the arena a reference to `value`, which may be NULL, and returns it. */
json_t *json_keep(Arena *arena, json_t *value);
/* The array or object under `key`. If there is none of that type, an empty one is put there. */
json_t *json_member(json_t *object, const char *key, json_type type);

/* A JSON string, or null for NULL. Bytes that are not UTF-8 are replaced. */
json_t *json_text(const char *text);
/* An array of the strings in a list, which may be NULL. */
json_t *json_text_list(const GPtrArray *list);
/* The string under `key`, or NULL. */
const char *json_get_text(const json_t *object, const char *key);
/* Appends `value`, written with jansson's `flags`. */
void json_append(GString *out, const json_t *value, size_t flags);

/* Appends a JSON string without making a value of it first, for output that is streamed. */
void json_append_string(GString *out, const char *text, size_t length);

/* The object in a local state file. One that is missing, damaged or of another "version" reads as
 * an object with only the version: such files never hold the only copy of anything. */
json_t *json_state_read(const Workspace *workspace, const char *path, int version);
/* The array or object under "targets" and the target's name in such a file, made if need be. */
json_t *json_state_section(json_t *file, const char *target, json_type type);
bool json_file_write(const Workspace *workspace, const char *path, const json_t *value,
                     Diagnostics *diags);
