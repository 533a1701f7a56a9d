/* SQL read straight off a node's file, for a place that compiling does not reach: the file has an
 * error, or the place lies in a branch of a template that is not taken. It only serves to find the
 * tables in scope. */
#pragma once

#include "analysis/query.h"

/* The node's own text, with a stand-in for each table that it refers to. Of a template, every
 * branch is kept and the tags are left out. */
MappedText *sketch_node(Query *query);
