/* Finds a node of the index tree by its path. */
#include "base/number.h"
#include "table/db.h"
#include "untyped/index_tree.h"

static const cJSON *step_into(const cJSON *parent, rc_text step)
{
    const cJSON *child = parent->child;
    if (cJSON_IsObject(parent)) {
        while (child && !rc_text_is(step, child->string))
            child = child->next;
        return child;
    }
    int64_t position = 0;
    const char *end = step.data + step.length;
    if (rc_scan_integer(step.data, end, &position) != end || position < 0)
        return NULL;
    for (; child && position; position--)
        child = child->next;
    return child;
}

const cJSON *rc_index_tree_find(const cJSON *tree, const char *path)
{
    for (rc_text rest = rc_text_of(path); tree && rest.length;) {
        rc_text step = rc_text_take_until(&rest, '/');
        if (step.length)
            tree = step_into(tree, step);
    }
    return tree;
}

const cJSON *rowcast_index_get(const rowcast_db *db, const char *path)
{
    return db && path ? rc_index_tree_find(rc_db_of(db)->index, path) : NULL;
}
