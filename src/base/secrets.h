/* The one place where passwords and tokens are masked. Safe to use from any thread. */
#pragma once

#include <glib.h>

typedef struct Secrets Secrets;

/* Starts with the environment's values for names that hold SECRET, PASSWORD or TOKEN, bar those
 * too short to tell from ordinary words, such as MAX_TOKENS=100. */
Secrets *secrets_new(void);
void secrets_free(Secrets *secrets);

/* Passes over NULL, the empty string, and a few of smelt's own words, such as "postgres". */
void secrets_add(Secrets *secrets, const char *value);
/* Adds the value of a variable that the project reads, if its name marks it as a secret. */
void secrets_add_variable(Secrets *secrets, const char *name, const char *value);
/* Adds the password, token and the like that a connection URL or string holds. */
void secrets_add_url(Secrets *secrets, const char *url);

/* Replaces every secret in `text`, also as JSON, SQL, Python or a URL would escape it, with
 * stars. A short one is replaced only where it stands as a whole word. */
void secrets_mask(Secrets *secrets, GString *text);
/* The same inside the strings of JSON text only, so that it stays JSON whatever the secret is. */
void secrets_mask_json(Secrets *secrets, GString *json);
