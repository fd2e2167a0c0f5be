/* Building the indexes that forbid repeats, and reporting those. */
#include <stdlib.h>

#include "record/fault.h"
#include "table/index.h"
#include "table/verify.h"

typedef struct clash {
    size_t row;
    size_t first;
    size_t index;
} clash;

typedef struct clashes {
    rc_buffer list;
    size_t index; /**< The one that is being built. */
} clashes;

static void note_clash(void *context, size_t first, size_t row)
{
    clashes *found = context;
    rc_buffer_append(&found->list, &(clash){row, first, found->index}, sizeof(clash));
}

static bool build(rc_draft *draft, size_t index, clashes *found)
{
    found->index = index;
    return (rc_index_build(draft->table, index, note_clash, found) && !found->list.failed) ||
           rc_draft_out_of_memory(draft);
}

static bool may_be_lost(const rc_draft *draft, size_t row, const rowcast_index_info *index)
{
    rc_frame frame = rc_draft_frame(draft, row);
    for (size_t i = 0; i < index->field_count && rc_draft_note(draft, row)->flags & RC_FLAWED; i++)
        if (rc_slot_may_be_lost(&frame, &frame.shape->slots->children[index->fields[i]]))
            return true;
    return false;
}

static void report_clash(rc_draft *draft, const clash *found)
{
    const rowcast_table_info *info = draft->plan->info;
    bool is_key = found->index == RC_KEY_INDEX;
    const rowcast_index_info *index = is_key ? &info->key : &info->indexes[found->index];
    if (!is_key &&
        (may_be_lost(draft, found->row, index) || may_be_lost(draft, found->first, index)))
        return;
    rc_frame frame = rc_draft_frame(draft, found->row);
    const rc_slot *slot = &frame.shape->slots->children[index->fields[0]];
    rc_buffer what = {.heap = draft->report.heap};
    rc_buffer_printf(&what, "the %s %s", is_key ? "key" : "value",
                     rc_quote_key(info->type, index, frame.data).text);
    for (size_t i = 0; !is_key && index->field_count > 1 && i < index->field_count; i++)
        rc_buffer_printf(&what, "%s %s", i ? "," : " of",
                         info->type->fields[index->fields[i]].name);
    rc_touch first = rc_draft_giver(draft, found->first, slot);
    rc_spot_report_clash(&(rc_spot){draft, found->row, &frame, slot, NULL}, &draft->report,
                         rc_draft_is_lenient(draft) ? ROWCAST_WARNING : ROWCAST_ERROR,
                         rc_buffer_text(&what), &first);
    if (what.failed)
        rc_draft_out_of_memory(draft);
    rc_buffer_free(&what);
}

static int compare_clashes(const void *a, const void *b)
{
    const clash *first = a;
    const clash *second = b;
    if (first->row != second->row)
        return first->row < second->row ? -1 : 1;
    /* The key, whose number wraps to 0, comes first. */
    return first->index + 1 < second->index + 1 ? -1 : 1;
}

/** Reports the clashes and frees them. With `drops`, a row goes if the one it repeats stays. */
static bool settle(rc_draft *draft, clashes *found, bool drops)
{
    clash *list = (clash *)found->list.data;
    size_t count = found->list.failed ? 0 : found->list.size / sizeof *list;
    if (count)
        qsort(list, count, sizeof *list, compare_clashes);
    for (size_t i = 0; i < count; i++) {
        rc_note *note = rc_draft_note(draft, list[i].row);
        if ((note->flags | rc_draft_note(draft, list[i].first)->flags) & RC_DROPPED)
            continue;
        report_clash(draft, &list[i]);
        if (drops)
            note->flags |= RC_DROPPED;
    }
    rc_buffer_free(&found->list);
    return count > 0;
}

bool rc_verify_key(rc_draft *draft)
{
    clashes found = {.list = {.heap = draft->report.heap}};
    bool built = build(draft, RC_KEY_INDEX, &found);
    /* Under `@lenient`, which of two records stays is known only after the checks. */
    draft->has_key_index = built && !found.list.size;
    if (rc_draft_is_lenient(draft))
        found.list.size = 0;
    settle(draft, &found, true);
    return built;
}

static void verify_singleton(rc_draft *draft)
{
    const char *name = draft->plan->info->type->name;
    if (draft->count > 1) {
        rc_spot_report(&(rc_spot){.draft = draft, .row = 1}, &draft->report, ROWCAST_ERROR,
                       ROWCAST_CODE_DUPLICATE, "a singleton has one record, but this is a second");
    } else if (!draft->count && !draft->lossy) {
        rc_fault fault = {.severity = ROWCAST_ERROR, .code = ROWCAST_CODE_MISSING, .table = name};
        if (draft->segment_count)
            fault.place = draft->segments[0]->place;
        rc_report_add(&draft->report, &fault, "a singleton needs one record, but there is none");
    }
}

void rc_verify_uniques(rc_draft *draft)
{
    const rowcast_table_info *info = draft->plan->info;
    bool is_lenient = rc_draft_is_lenient(draft);
    bool may_have_dropped = is_lenient || draft->is_patched;
    for (bool again = true; again;) {
        if (may_have_dropped)
            rc_draft_compact(draft);
        clashes found = {.list = {.heap = draft->report.heap}};
        bool built = rc_indexes_prepare(draft->table) || rc_draft_out_of_memory(draft);
        if (built && !draft->has_key_index && info->key.field_count)
            built = build(draft, RC_KEY_INDEX, &found);
        for (size_t i = 0; built && i < info->index_count; i++)
            built = !info->indexes[i].unique || build(draft, i, &found);
        again = settle(draft, &found, is_lenient) && built && is_lenient;
    }
    rc_buffer_trim(&draft->table->rows);
    draft->table->view.rows = draft->table->rows.data;
    if (info->flags & ROWCAST_TABLE_SINGLETON)
        verify_singleton(draft);
}
