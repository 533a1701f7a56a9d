/* A smelt.check: a data test that is a query of the user's own. */
#include "frontend/smelt/loader.h"
#include "project/data_test.h"

void check_configure(Loader *loader, const Entry *entry) {
    static const char *const severities[] = {"error", "warn", NULL};
    Node *node = entry->node;
    Diagnostics *diags = loader->diags;
    node->description = yaml_string(yaml_get(entry->settings, "description"), NULL, diags);
    node->tags = yaml_strings(loader->arena, yaml_get(entry->settings, "tags"), diags);
    node->data_test = arena_create(loader->arena, DataTest);
    *node->data_test = (DataTest){
        .kind = TEST_CUSTOM,
        .warn_only = yaml_choice(yaml_get(entry->settings, "severity"), severities, 0, diags)};
}
