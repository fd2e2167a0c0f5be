/*
 * cJSON trees, built from our tokenizer. The caller frees them with cJSON_Delete.
 *
 * A number that a double would change (an integer past 2^53, or one too large to be finite) becomes
 * a raw node with its text. Members of one name are all kept.
 */
#ifndef RC_BASE_JSON_TREE_H
#define RC_BASE_JSON_TREE_H

#include <cjson/cJSON.h>

#include "base/json.h"
#include "base/report.h"

/** A double holds every integer up to this one. */
#define RC_LARGEST_EXACT ((int64_t)1 << 53)

/** The node for a number as JSON spells it. NULL if memory ran out. */
cJSON *rc_json_tree_number(rc_text number);

/** NULL if memory ran out. */
cJSON *rc_json_tree_string(rc_text text);

/**
 * Appends `child` to an object under `name`, or with a NULL `name.data` to an array. False if
 * `child` is NULL or memory runs out; the parent owns the child either way.
 */
bool rc_json_tree_add(cJSON *parent, rc_text name, cJSON *child);

/** Reads the next value. NULL after a fault, which `json` holds, or if memory ran out. */
cJSON *rc_json_tree_next(rc_json *json);

/**
 * Reads the one value that `json` holds, to its end. NULL after a fault, which goes in `report`, in
 * the file at `place`.
 */
cJSON *rc_json_tree(rc_json *json, const rc_place *place, rowcast_report *report);

#endif
