/* What a plain YAML 1.1 scalar means. */
#pragma once

#include "base/yaml.h"

/* Sets the kind and value of a node from its text. */
void yaml_scalar_resolve(Yaml *node);
