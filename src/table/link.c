/* Turning refs from keys into pointers. */
#include "table/link.h"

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

/* Losses ----------------------------------------------------------------------------------- */

/**
 * Tells whether a ref that finds no record only echoes a fault in the field that it goes by. Each
 * key that could not be read may be what one missing key meant. If refs miss more different keys
 * than that, some are faults of their own, and each is reported at the first ref to it.
 */
typedef struct rc_losses {
    size_t lost;    /**< How many of its values may be. SIZE_MAX if there is no telling. */
    rc_dict missed; /**< From each that refs look for in vain, as text, to the first such ref. */
} rc_losses;

static void count_lost(rc_draft *draft)
{
    const rc_slot *record = draft->plan->shape->slots;
    size_t field_count = record->type->field_count;
    rc_losses *losses = draft->losses = RC_NEW(&draft->arena, rc_losses, field_count + 1);
    if (!losses) {
        rc_draft_out_of_memory(draft);
        return;
    }
    /* A flawed record that was kept has its key, but may lack a unique value, or a patch's. */
    for (size_t row = 0; row < draft->count; row++) {
        rc_frame frame = rc_draft_frame(draft, row);
        for (size_t i = 0; rc_draft_note(draft, row)->flags & RC_FLAWED && i < field_count; i++)
            losses[i].lost +=
                !(record->children[i].field->flags & ROWCAST_FIELD_KEY) &&
                (rc_draft_history(draft, row) || rc_slot_may_be_lost(&frame, &record->children[i]));
    }
    for (size_t i = 0; i < field_count; i++)
        losses[i].lost =
            draft->lossy && !draft->keyless ? SIZE_MAX : losses[i].lost + draft->keyless;
}

/** Those of the field that refs of this type go by. NULL if it has lost nothing. */
static rc_losses *losses_of(const rc_db *db, const rowcast_type *ref)
{
    const rc_draft *target = rc_db_table(db, ref->table)->draft;
    rc_losses *losses = target && target->losses ? &target->losses[ref->target] : NULL;
    return losses && losses->lost ? losses : NULL;
}

typedef struct census {
    const rc_db *db;
    rc_draft *draft; /**< Whose refs are being looked at. */
    size_t row;
} census;

/** A weak ref does not count, since it may miss by right. */
static void note_missed(void *context, const rc_frame *frame, const rc_slot *slot)
{
    const census *self = context;
    const rowcast_type *ref = slot->type;
    rc_losses *losses = slot->kind == ROWCAST_REF ? losses_of(self->db, ref) : NULL;
    void *value = rc_slot_value(frame, slot);
    rowcast_key key;
    if (!losses || losses->lost == SIZE_MAX || slot->field->flags & ROWCAST_FIELD_WEAK ||
        !rc_key_load(ref, value, &key) || rc_ref_target(&self->db->view, ref, &key) ||
        rc_spot_is_inherited(&(rc_spot){self->draft, self->row, frame, slot, NULL}))
        return;
    char number[RC_NUMBER_SIZE];
    rc_dict_entry *entry =
        rc_dict_put(&losses->missed, &rc_db_table(self->db, ref->table)->draft->arena,
                    rc_text_of(rc_key_text(rc_key_type(ref), key, number)));
    if (!entry)
        rc_draft_out_of_memory(self->draft);
    else if (!entry->value)
        entry->value = value;
}

void rc_losses_weigh(rc_draft *const *drafts, size_t count, const rc_db *db)
{
    bool has_faults = false;
    for (size_t i = 0; i < count; i++) {
        if (drafts[i]->lossy || drafts[i]->report.status != ROWCAST_OK) {
            count_lost(drafts[i]);
            has_faults = true;
        }
    }
    for (size_t i = 0; has_faults && i < count; i++) {
        for (census self = {db, drafts[i], 0}; self.row < self.draft->count; self.row++) {
            rc_frame frame = rc_draft_frame(self.draft, self.row);
            rc_walk(&frame, RC_REFS, note_missed, &self);
        }
    }
}

/* Linking ---------------------------------------------------------------------------------- */

static RC_COLD void report_dangling(const linker *self, const rc_frame *frame, const rc_slot *slot,
                                    rowcast_key key)
{
    const rowcast_type *ref = slot->type;
    rc_spot spot = {self->stretch->draft, self->row, frame, slot, NULL};
    char number[RC_NUMBER_SIZE];
    rc_text text = rc_text_of(rc_key_text(rc_key_type(ref), key, number));
    const rc_losses *losses = losses_of(self->db, ref);
    bool is_echo = losses && (losses->missed.count <= losses->lost ||
                              rc_dict_get(&losses->missed, text) != rc_slot_value(frame, slot));
    if (is_echo || rc_spot_is_inherited(&spot))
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
