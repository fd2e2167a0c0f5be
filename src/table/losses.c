/* Setting the keys that refs miss against the records and values that could not be read. */
#include "table/losses.h"

#include "table/link.h"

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

rc_losses *rc_losses_of(const rc_db *db, const rowcast_type *ref)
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
    rc_losses *losses = slot->kind == ROWCAST_REF ? rc_losses_of(self->db, ref) : NULL;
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

bool rc_losses_excuse(const rc_losses *losses, rc_text key, const void *value)
{
    return losses->missed.count <= losses->lost || rc_dict_get(&losses->missed, key) != value;
}
