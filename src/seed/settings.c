/* Reads and checks the settings of a seed. */
#include "seed/settings.h"

#include "seed/moment.h"

enum {
    BLOCK_SIZE = 256 << 10, /* a block and its index stay in a core's own cache */
    ROW_GROUP_ROWS = 122880 /* DuckDB writes a batch of just this size without regrouping it */
};

/* Raise this when a file that has not changed would load differently. */
enum { READER_VERSION = 1 };

const char *const SEED_SETTING_KEYS[] = {"delimiter",
                                         "quote",
                                         "escape",
                                         "encoding",
                                         "skip_rows",
                                         "trim",
                                         "pad_rows",
                                         "null_values",
                                         "keep_empty_strings",
                                         "decimal_separator",
                                         "thousands_separator",
                                         "date_format",
                                         "timestamp_format",
                                         "default_type",
                                         NULL};

SeedSettings *seed_settings_new(Arena *arena, SeedRules rules) {
    SeedSettings *settings = arena_create(arena, SeedSettings);
    *settings = (SeedSettings){
        .rules = rules,
        .columns = arena_list(arena),
        .quote = '"',
        .escape = SEED_NO_CHARACTER,
        .decimal_separator = '.',
        .trim = rules == SEED_RULES_SMELT,
        .pad_rows = rules == SEED_RULES_DBT_INSERT,
        .tuning = {.block_size = BLOCK_SIZE, .batch_rows = ROW_GROUP_ROWS, .vector_bits = 512},
    };
    return settings;
}

/* With `may_be_none`, an empty string means that the file has no such character. */
static void read_character(const Yaml *map, const char *key, bool may_be_none, uint8_t *out,
                           Diagnostics *diags) {
    const Yaml *node = yaml_get(map, key);
    const char *text = yaml_string(node, NULL, diags);
    if (!text)
        return;
    if (g_str_equal(text, "\\t") || g_str_equal(text, "tab"))
        *out = '\t';
    else if (!*text && may_be_none)
        *out = SEED_NO_CHARACTER;
    else if (strlen(text) == 1 && !g_ascii_isalnum(*text) && *text != '\n' && *text != '\r')
        *out = *text;
    else
        diag_hint(
            diag_error(diags, node->span,
                       "\"%s\" must be one ASCII character that is no letter, digit or line end",
                       key),
            "put it in quotes, as in `%s: \"|\"`", key);
}

static void read_syntax(SeedSettings *settings, const Yaml *map, Diagnostics *diags) {
    read_character(map, "delimiter", false, &settings->delimiter, diags);
    read_character(map, "quote", true, &settings->quote, diags);
    read_character(map, "escape", true, &settings->escape, diags);
    if (yaml_get(map, "quote") || yaml_get(map, "escape") || yaml_get(map, "trim") ||
        yaml_get(map, "pad_rows"))
        settings->guess_quoting = false;
    if (settings->escape == settings->quote)
        settings->escape = SEED_NO_CHARACTER; /* a doubled quote is always understood */
    if (settings->delimiter == settings->quote || settings->delimiter == settings->escape)
        diag_error(diags, map->span, "\"delimiter\" must differ from \"quote\" and \"escape\"");
    if (settings->quote <= ' ' || settings->escape <= ' ')
        diag_error(diags, map->span, "\"quote\" and \"escape\" must be visible characters");
}

static void read_separators(SeedSettings *settings, const Yaml *map, Diagnostics *diags) {
    const Yaml *decimal = yaml_get(map, "decimal_separator");
    const Yaml *thousands = yaml_get(map, "thousands_separator");
    const char *mark = yaml_string(thousands, settings->thousands_separator, diags);
    settings->thousands_separator = mark && *mark ? mark : NULL;
    if (decimal)
        settings->decimal_separator =
            ".,"[yaml_choice(decimal, (const char *const[]){".", ",", NULL}, 0, diags)];
    else if (thousands && g_strcmp0(mark, ".") == 0)
        settings->decimal_separator = ',';

    if (!settings->thousands_separator || (!thousands && !decimal))
        return;
    Span span = (thousands ? thousands : decimal)->span;
    if (g_utf8_strlen(mark, -1) != 1 || g_ascii_isalnum(*mark) || strchr("+-", *mark))
        diag_error(diags, span, "\"thousands_separator\" must be one mark, such as \",\" or \" \"");
    else if ((uint8_t)*mark == settings->decimal_separator)
        diag_error(diags, span, "\"thousands_separator\" must differ from \"decimal_separator\"");
}

static void read_format(const Yaml *node, const char **out, Diagnostics *diags) {
    const char *format = yaml_string(node, NULL, diags);
    if (format && moment_check_format(format, node->span, diags))
        *out = format;
}

static void read_encoding(const Yaml *node, const char **out, Diagnostics *diags) {
    const char *name = yaml_string(node, NULL, diags);
    if (!name)
        return;
    /* After a slash iconv takes options, such as one to drop what it cannot convert. */
    GIConv converter = *name && !strchr(name, '/') ? g_iconv_open("UTF-8", name) : (GIConv)-1;
    if (converter == (GIConv)-1) {
        diag_hint(diag_error(diags, node->span, "unknown encoding \"%s\"", name),
                  "`iconv -l` lists the names, such as windows-1252, latin1 and utf-16");
        return;
    }
    g_iconv_close(converter);
    *out = g_ascii_strcasecmp(name, "utf-8") ? name : NULL;
}

/* Here a bare NULL or null is meant as that word, and not as YAML's absence of a value. */
static void read_null_values(SeedSettings *settings, Arena *arena, const Yaml *map,
                             Diagnostics *diags) {
    for (unsigned i = 0; map && map->kind == YAML_MAP && i < map->count; i++) {
        if (!g_str_equal(map->keys[i]->text, "null_values"))
            continue;
        const Yaml *node = map->items[i];
        bool list = node->kind == YAML_LIST;
        settings->null_values = arena_list(arena);
        for (unsigned k = 0; k < (list ? node->count : 1); k++) {
            const Yaml *item = list ? node->items[k] : node;
            const char *word = yaml_string(item, item->text, diags);
            if (word && *word)
                g_ptr_array_add(settings->null_values, (char *)word);
        }
    }
}

bool seed_settings_read(SeedSettings *settings, Arena *arena, const Yaml *map, Diagnostics *diags) {
    g_auto(Diagnostics) found = {0};
    read_syntax(settings, map, &found);
    read_separators(settings, map, &found);
    read_encoding(yaml_get(map, "encoding"), &settings->encoding, &found);
    read_format(yaml_get(map, "date_format"), &settings->date_format, &found);
    read_format(yaml_get(map, "timestamp_format"), &settings->timestamp_format, &found);
    settings->trim = yaml_bool(yaml_get(map, "trim"), settings->trim, &found);
    settings->pad_rows = yaml_bool(yaml_get(map, "pad_rows"), settings->pad_rows, &found);
    settings->keep_empty_strings =
        yaml_bool(yaml_get(map, "keep_empty_strings"), settings->keep_empty_strings, &found);

    const Yaml *node = yaml_get(map, "skip_rows");
    settings->skip_rows = yaml_int(node, settings->skip_rows, &found);
    if (node && settings->skip_rows < 0)
        diag_error(&found, node->span, "\"skip_rows\" cannot be negative");
    read_null_values(settings, arena, map, &found);
    settings->default_type =
        yaml_string(yaml_get(map, "default_type"), settings->default_type, &found);
    bool valid = !found.errors;
    diagnostics_move(diags, &found);
    return valid;
}

static void describe_text(GString *out, const char *text) {
    g_string_append_printf(out, " %zd:%s", text ? (gssize)strlen(text) : -1, text ? text : "");
}

void seed_settings_describe(GString *out, const SeedSettings *settings) {
    g_string_append_printf(
        out, "%d %d %d %d %d %d %d %d %d %d %" G_GINT64_FORMAT " %u", READER_VERSION,
        settings->rules, settings->fold_names, settings->delimiter, settings->quote,
        settings->escape, settings->decimal_separator, settings->trim, settings->pad_rows,
        settings->keep_empty_strings, settings->skip_rows, list_length(settings->null_values));
    LIST_EACH (char, value, settings->null_values)
        describe_text(out, value);
    g_string_append(out, settings->guess_quoting ? " guess" : "");
    describe_text(out, settings->encoding);
    describe_text(out, settings->thousands_separator);
    describe_text(out, settings->date_format);
    describe_text(out, settings->timestamp_format);
    describe_text(out, settings->default_type);
    LIST_EACH (SeedColumn, column, settings->columns) {
        describe_text(out, column->name);
        describe_text(out, column->type);
        describe_text(out, column->date_format);
        g_string_append_c(out, column->not_null ? '!' : '?');
    }
}
