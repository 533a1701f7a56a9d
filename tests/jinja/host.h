/* A host for tests: Python's modules go by their own names, and Decimal("1.50") makes a decimal. */
#pragma once

#include "jinja/modules.h"

static Value make_decimal(Call *call) {
    Value decimal = decimal_parse(call->arena, call->args[0].text);
    return value_present(decimal) ? decimal : jinja_fail(call->render, "not a decimal");
}

static Value find_module(Render *render, const char *name) {
    static const Native DECIMAL = {"Decimal", "text:s", make_decimal, 0};
    static const struct {
        const char *name;
        const Object *module;
    } MODULES[] = {{"datetime", &DATETIME_MODULE},
                   {"pytz", &PYTZ_MODULE},
                   {"re", &RE_MODULE},
                   {"itertools", &ITERTOOLS_MODULE}};
    for (size_t i = 0; i < G_N_ELEMENTS(MODULES); i++)
        if (strcmp(name, MODULES[i].name) == 0)
            return value_object(MODULES[i].module);
    return strcmp(name, DECIMAL.name) == 0 ? native_bind(render->arena, &DECIMAL, ABSENT) : ABSENT;
}

static const Host TEST_HOST = {.global = find_module};
