/* The state that is stored with a relation: a JSON object. "definition" is a hash of what made the
 * relation, and of the definitions that its inputs had then. An incremental model adds its
 * coverage, and "history" if it may hold rows that cannot be made again. */
#pragma once

#include "base/json.h"
#include "base/text.h"
#include "run/task.h"

/* `extra`, which may be NULL, is an object with further entries. */
const char *state_text(Arena *arena, const char *definition, json_t *extra);
/* A new reference; an empty object for NULL or for text that is not an object. */
json_t *state_parse(const char *state);
bool state_holds_history(const char *state);

/* The definition of the task's model, as it would be built now. */
bool state_definition(Task *task, Hash *out);

/* The last run of each incremental model above the task's that has reached its inputs, by id. A
 * table in between passes on what it saw when it was built, which it stores as "seen". A new
 * reference, or NULL on error. */
json_t *state_visible_runs(Task *task);
