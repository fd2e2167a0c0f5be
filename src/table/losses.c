/* Setting the keys that refs miss against the records and values that could not be read. */
#include "table/losses.h"

#include "base/checksum.h"
#include "table/link.h"

/** Of one field that refs may go by. */
typedef struct rc_losses {
    size_t lost;   /**< How many of its values may be. */
    size_t missed; /**< How many different ones refs look for in vain. */
} rc_losses;

typedef struct census {
    const rc_db *db;
    rc_draft *draft; /**< Whose refs are being counted. */
    rc_dict seen;
} census;

static void count_lost(rc_draft *draft)
{
    const rowcast_table_info *info = draft->plan->info;
    size_t flawed = 0;
    for (size_t row = 0; row < draft->count; row++)
        flawed += !!(rc_draft_note(draft, row)->flags & RC_FLAWED);
    draft->losses = RC_NEW(&draft->arena, rc_losses, info->type->field_count + 1);
    if (!draft->losses)
        rc_draft_out_of_memory(draft);
    /* A flawed record that was kept has its key. */
    for (size_t i = 0; draft->losses && i < info->type->field_count; i++)
        draft->losses[i].lost =
            draft->keyless + (info->type->fields[i].flags & ROWCAST_FIELD_KEY ? 0 : flawed);
}

static rc_losses *losses_of(const rc_db *db, const rowcast_type *ref)
{
    const rc_draft *target = rc_db_table(db, ref->table)->draft;
    return target && target->losses ? &target->losses[ref->target] : NULL;
}

/** A weak ref does not count, since it may miss by right. */
static void count_missed(void *context, const rc_frame *frame, const rc_slot *slot)
{
    census *self = context;
    if (slot->kind != ROWCAST_REF || slot->field->flags & ROWCAST_FIELD_WEAK)
        return;
    rc_losses *losses = losses_of(self->db, slot->type);
    rowcast_key key;
    if (!losses || !losses->lost || losses->missed > losses->lost ||
        !rc_key_load(slot->type, rc_slot_value(frame, slot), &key) ||
        rc_ref_target(&self->db->view, slot->type, &key))
        return;
    char number[RC_NUMBER_SIZE];
    const char *text = rc_key_text(rc_key_type(slot->type), key, number);
    uint64_t name = rc_checksum(text, strlen(text), (uintptr_t)losses);
    rc_dict_entry *entry = rc_dict_put(&self->seen, &self->draft->arena, RC_BYTES_OF(name));
    if (!entry) {
        rc_draft_out_of_memory(self->draft);
    } else if (!entry->value) {
        entry->value = losses;
        losses->missed++;
    }
}

void rc_losses_weigh(rc_draft *const *drafts, size_t count, const rc_db *db)
{
    bool has_faults = false;
    for (size_t i = 0; i < count; i++) {
        if (drafts[i]->report.status != ROWCAST_OK) {
            count_lost(drafts[i]);
            has_faults = true;
        }
    }
    census self = {.db = db};
    for (size_t i = 0; has_faults && i < count; i++) {
        self.draft = drafts[i];
        for (size_t row = 0; row < self.draft->count; row++) {
            rc_frame frame = rc_draft_frame(self.draft, row);
            rc_walk(&frame, RC_REFS, count_missed, &self);
        }
    }
}

rc_blame rc_losses_blame(const rc_db *db, const rowcast_type *ref)
{
    const rc_draft *target = rc_db_table(db, ref->table)->draft;
    const rc_losses *losses = losses_of(db, ref);
    if (target && target->lossy && !target->keyless)
        return RC_BLAME_TARGET;
    if (!losses || !losses->lost)
        return RC_BLAME_REF;
    return losses->missed > losses->lost ? RC_BLAME_EITHER : RC_BLAME_TARGET;
}
