/* A schema made ready for loading: the shapes of its tables. It never changes once made. */
#ifndef RC_RECORD_PLAN_H
#define RC_RECORD_PLAN_H

#include "record/shape.h"

typedef struct rc_plan rc_plan;

/** The names in data that steer a record rather than fill it. */
typedef struct rc_control {
    const void *base;   /**< `_base`: a stand-in that holds the base's key, or NULL. */
    rowcast_list clear; /**< `_clear`: the paths of fields, as strings. */
    bool remove;        /**< `_delete` */
} rc_control;

enum { RC_CONTROL_BASE, RC_CONTROL_CLEAR, RC_CONTROL_DELETE, RC_CONTROL_COUNT };

/** The descriptor of a table's rc_control, made in `arena`. NULL if memory runs out. */
rowcast_type *rc_control_type(rc_arena *arena, const rowcast_table_info *table);

typedef struct rc_table_plan {
    const rc_plan *plan;
    const rowcast_table_info *info;
    const rc_shape *shape;
    const rc_shape *control; /**< Of an rc_control. */
} rc_table_plan;

struct rc_plan {
    const rowcast_schema *schema;
    rc_table_plan *tables;
    uint32_t struct_count;
    rc_dict patterns; /**< By their text. */
    rc_arena arena;
};

/** NULL, with the fault in `report`, if the schema cannot be used. It has the report's heap. */
rc_plan *rc_plan_new(const rowcast_schema *schema, rowcast_report *report);
void rc_plan_free(rc_plan *plan);

/** The slot of a record's `part`th key field. */
static inline const rc_slot *rc_key_slot(const rc_table_plan *table, size_t part)
{
    return &table->shape->slots->children[table->info->key.fields[part]];
}

#endif
