/* Finds a node of the index tree by its path. */
#include "base/number.h"
#include "untyped/index_tree.h"

/** A node with fewer children is searched by walking them. */
#define WIDE 16

static bool map_below(rc_db *db, const cJSON *parent)
{
    rc_dict *children = NULL;
    if (cJSON_GetArraySize(parent) >= WIDE) {
        rc_dict_entry *entry = rc_dict_put(&db->wide_nodes, &db->arena, RC_BYTES_OF(parent));
        children = entry ? RC_NEW(&db->arena, rc_dict, 1) : NULL;
        if (!children)
            return false;
        entry->value = children;
    }
    int64_t position = 0;
    for (cJSON *child = parent->child; child; child = child->next, position++) {
        if (child->child && !map_below(db, child))
            return false;
        if (!children)
            continue;
        rc_text key = cJSON_IsObject(parent) ? rc_text_of(child->string) : RC_BYTES_OF(position);
        rc_dict_entry *entry = rc_dict_put(children, &db->arena, key);
        if (!entry)
            return false;
        /* An object inside an array may have one name twice. */
        entry->value = entry->value ? entry->value : child;
    }
    return true;
}

bool rc_index_tree_map(rc_db *db)
{
    return !db->index || map_below(db, db->index);
}

static const cJSON *step_into(const rc_db *db, const cJSON *parent, rc_text step)
{
    bool is_object = cJSON_IsObject(parent);
    int64_t position = 0;
    const char *end = step.data + step.length;
    if (!is_object && (rc_scan_integer(step.data, end, &position) != end || position < 0))
        return NULL;
    const rc_dict *children = rc_dict_get(&db->wide_nodes, RC_BYTES_OF(parent));
    if (children)
        return rc_dict_get(children, is_object ? step : RC_BYTES_OF(position));
    const cJSON *child = parent->child;
    while (child && (is_object ? !rc_text_is(step, child->string) : position-- > 0))
        child = child->next;
    return child;
}

const cJSON *rowcast_index_get(const rowcast_db *db, const char *path)
{
    const cJSON *node = db && path ? rc_db_of(db)->index : NULL;
    for (rc_text rest = rc_text_of(node ? path : ""); node && rest.length;) {
        rc_text step = rc_text_take_until(&rest, '/');
        if (step.length)
            node = step_into(rc_db_of(db), node, step);
    }
    return node;
}
