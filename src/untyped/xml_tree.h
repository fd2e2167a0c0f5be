/* An XML document as a cJSON tree. */
#ifndef RC_UNTYPED_XML_TREE_H
#define RC_UNTYPED_XML_TREE_H

#include <cjson/cJSON.h>

#include "record/node.h"

/**
 * Adds to `records` an object for each child of the root, or with `is_one_record` for the root
 * itself. False after a fault, which goes in the input's report.
 */
bool rc_xml_tree(rc_input *input, bool is_one_record, cJSON *records);

/** A node's name, as `name@de` if it has an `xml:lang`. Its `data` is NULL if memory ran out. */
rc_text rc_xml_name(rc_arena *arena, const rc_node *node);

#endif
