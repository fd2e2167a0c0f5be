/* Turning refs from keys into pointers. */
#include "table/link.h"

#include "table/losses.h"

/** So few rows stay in cache while each of their refs is visited. */
#define BATCH_ROWS 64

typedef struct linker {
    const rc_db *db;
    rc_stretch *stretch; /**< Where faults go. With NULL, they only set `has_missed`. */
    size_t row;
    bool has_missed;
} linker;

static bool spans_only(const rowcast_index_info *index, size_t field)
{
    return index->field_count == 1 && index->fields[0] == field;
}

const void *rc_ref_target(const rowcast_db *db, const rowcast_type *ref, const rowcast_key *key)
{
    const rowcast_table *table = db->tables[ref->table];
    const rowcast_table_info *info = &rc_db_of(db)->schema->tables[ref->table];
    size_t field = ref->target;
    if (spans_only(&info->key, field))
        return rowcast_table_find(table, key);
    size_t index = 0;
    while (index < info->index_count &&
           !(info->indexes[index].unique && spans_only(&info->indexes[index], field)))
        index++;
    return rowcast_table_find_unique(table, index, key);
}

static RC_COLD void report_dangling(const linker *self, const rc_frame *frame, const rc_slot *slot,
                                    rowcast_key key)
{
    const rowcast_type *ref = slot->type;
    rc_spot spot = {self->stretch->draft, self->row, frame, slot, NULL};
    char number[RC_NUMBER_SIZE];
    rc_text text = rc_text_of(rc_key_text(rc_key_type(ref), key, number));
    const rc_losses *losses = rc_losses_of(self->db, ref);
    if ((losses && rc_losses_excuse(losses, text, rc_slot_value(frame, slot))) ||
        rc_spot_is_inherited(&spot))
        return;
    bool is_weak = slot->field->flags & ROWCAST_FIELD_WEAK;
    rc_spot_report(&spot, &self->stretch->report, is_weak ? ROWCAST_WARNING : ROWCAST_ERROR,
                   ROWCAST_CODE_REF, "no %s has the %s %s%s", ref->element->name,
                   rc_ref_field(ref)->name, rc_quote(text).text,
                   losses ? ", unless it is one that could not be read" : "");
}

static void drop_absent(rowcast_list *list)
{
    const void **refs = (const void **)list->items;
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (refs[i])
            refs[kept++] = refs[i];
    *list = (rowcast_list){kept ? refs : NULL, kept};
}

static void link_slot(void *context, const rc_frame *frame, const rc_slot *slot)
{
    linker *self = context;
    void *value = rc_slot_value(frame, slot);
    rowcast_key key;
    if (slot->kind != ROWCAST_REF) {
        drop_absent(value);
        return;
    }
    if (!rc_key_load(slot->type, value, &key))
        return;
    const void *target = rc_ref_target(&self->db->view, slot->type, &key);
    self->has_missed |= !target;
    if (RC_UNLIKELY(!target) && self->stretch)
        report_dangling(self, frame, slot, key);
    /* A ref that is an error keeps its key, since it may be the key of its record. */
    if (target || slot->field->flags & ROWCAST_FIELD_WEAK)
        rc_pointer_store(value, target);
}

/**
 * The short way, for refs by integer key in the frames and their lists: under a third of a walk's
 * instructions. False at anything else, or a missing target. Linking a ref twice does no harm, so
 * the long way then starts again.
 */
static bool link_quickly(const rc_db *db, const rc_shape *shape, char *frames, size_t count)
{
    for (size_t i = 0; i < shape->visits[RC_REFS].count; i++) {
        const rc_slot *slot = shape->visits[RC_REFS].items[i];
        char *value = frames + slot->offset;
        if (slot->kind == ROWCAST_LIST) {
            for (size_t left = count; left; left--, value += shape->size) {
                rowcast_list list = rc_elements(slot->type, value);
                if (list.count && !link_quickly(db, slot->inner, (char *)list.items, list.count))
                    return false;
            }
            continue;
        }
        const rc_table *table =
            slot->quick == RC_QUICK_INTEGER ? rc_db_table(db, slot->type->table) : NULL;
        if (!table || !spans_only(&table->info->key, slot->type->target))
            return false;
        rowcast_kind kind = rc_ref_field(slot->type)->type->kind;
        for (size_t left = count; left; left--, value += shape->size) {
            const void *target = rc_pointer_load(value);
            if (!target && slot->optional)
                continue;
            if (target)
                target = rowcast_table_find_int(
                    &table->view, rc_integer_load(kind, rc_field_at(target, slot->key_offset)));
            if (!target)
                return false;
            rc_pointer_store(value, target);
        }
    }
    return true;
}

/** Links the rows of a table from `self->row` up to `end`. */
static void link_rows(linker *self, const rc_shape *shape, const rc_table *table, size_t end)
{
    while (shape->visits[RC_REFS].count && self->row < end) {
        size_t batch_end = RC_MIN(self->row + BATCH_ROWS, end);
        if (link_quickly(self->db, shape, rc_table_row(table, self->row), batch_end - self->row))
            self->row = batch_end;
        for (; self->row < batch_end; self->row++) {
            rc_frame frame = {.data = rc_table_row(table, self->row), .shape = shape};
            rc_walk(&frame, RC_REFS, link_slot, self);
        }
    }
}

void rc_link(rc_stretch *stretch, const rc_db *db)
{
    const rc_draft *draft = stretch->draft;
    link_rows(&(linker){db, stretch, stretch->begin, false}, draft->plan->shape, draft->table,
              stretch->end);
}

bool rc_link_again(const rc_db *db, const rc_shape *shape, const rc_table *table, size_t begin,
                   size_t end)
{
    linker self = {db, NULL, begin, false};
    link_rows(&self, shape, table, end);
    return !self.has_missed;
}

static bool is_by_ref(const rowcast_table_info *table, const rowcast_index_info *index)
{
    if (index->field_count != 1)
        return false;
    const rowcast_type *type = table->type->fields[index->fields[0]].type;
    return (type->kind == ROWCAST_OPTIONAL ? type->element : type)->kind == ROWCAST_REF;
}

bool rc_link_changes_targets(const rowcast_table_info *table)
{
    bool changes = is_by_ref(table, &table->key);
    for (size_t i = 0; i < table->index_count; i++)
        changes |= table->indexes[i].unique && is_by_ref(table, &table->indexes[i]);
    return changes;
}

bool rc_link_changes_index(const rowcast_table_info *table, const rowcast_index_info *index)
{
    for (size_t i = 0; i < index->field_count; i++)
        if (table->type->fields[index->fields[i]].flags & ROWCAST_FIELD_WEAK)
            return true;
    return false;
}
