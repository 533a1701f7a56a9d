/* Hooks: SQL in a YAML string, or a map with `sql` and `transaction`, or a list of those. */
#include "frontend/smelt/loader.h"

/* The SQL in its file if it stands there as it is, which gives errors their exact place. */
static Span sql_of(Loader *loader, const Yaml *scalar) {
    Span span = scalar->span;
    size_t length = strlen(scalar->text);
    const char *found = memmem(span_text(span), span_length(span), scalar->text, length);
    if (found)
        return span_of(span.source, found - span.source->text, found - span.source->text + length);
    const char *label =
        arena_printf(loader->arena, "hook %u", g_hash_table_size(loader->origins) + 1);
    return loader_generated(loader, label, scalar->text, span);
}

static Hook *read_hook(Loader *loader, Node *node, const Yaml *written, Diagnostics *diags) {
    static const char *const keys[] = {"sql", "transaction", NULL};
    const Yaml *sql = written->kind == YAML_MAP ? yaml_get(written, "sql") : written;
    if (!yaml_check_keys(written, keys, SEVERITY_ERROR, diags))
        return NULL;
    if (!yaml_string(sql, NULL, NULL)) {
        diag_error(diags, written->span, "a hook is SQL, or a map that has \"sql\"");
        return NULL;
    }
    Span *text = arena_create(loader->arena, Span);
    *text = sql_of(loader, sql);
    Hook *hook = arena_create(loader->arena, Hook);
    *hook = (Hook){.span = sql->span,
                   .sql = sql->text,
                   .outside_transaction = !yaml_bool(yaml_get(written, "transaction"), true, diags),
                   .frontend = text};

    /* A hook waits for what it reads, but may well name its own node. */
    unsigned first = node ? list_length(node->references) : 0;
    references_collect(loader->project, node, *text, hook->span, diags);
    for (unsigned i = node ? list_length(node->references) : 0; i-- > first;)
        if (g_str_equal(((Reference *)node->references->pdata[i])->node->id, node->id))
            g_ptr_array_remove_index(node->references, i);
    return hook;
}

GPtrArray *hooks_read(Loader *loader, Node *node, const Yaml *hooks, Diagnostics *diags) {
    GPtrArray *list = NULL;
    bool several = hooks && hooks->kind == YAML_LIST;
    for (unsigned i = 0; hooks && i < (several ? hooks->count : 1); i++) {
        Hook *hook = read_hook(loader, node, several ? hooks->items[i] : hooks, diags);
        if (hook)
            arena_append(loader->arena, &list, hook);
    }
    return list;
}

MappedText *hooks_compile(Compilation *compilation, const Hook *hook) {
    return expand_sql(compilation, *(const Span *)hook->frontend, hook->span);
}
