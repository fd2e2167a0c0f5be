/* Learning the gaps between the values of JSON objects. */
#include "record/json_gaps.h"

rc_gaps *rc_gaps_make(rc_binder *binder, const rc_slot *slot)
{
    /* The table stays sparse, since each collision is a wrong turn for the processor. */
    size_t room = 2 * slot->type->field_count + 32;
    size_t size = 1;
    while (size < 4 * room)
        size *= 2;
    rc_lexicon *lexicon = rc_lexicon_of(binder, slot);
    rc_gaps *gaps =
        lexicon ? rc_arena_zeroed(&binder->arena, 1, sizeof *gaps + size * sizeof(rc_gap *)) : NULL;
    if (!rc_binder_got(binder, gaps))
        return NULL;
    gaps->start = gaps->other = (rc_gap){.mask = UINT64_MAX, .next = &gaps->start};
    gaps->room = room;
    gaps->mask = size - 1;
    lexicon->gaps = gaps;
    return gaps;
}

/** Keeps the text that the tokenizer has passed since `from`. */
static void keep(rc_gaps *gaps, rc_gap *gap, const rc_json *json, const rc_json_mark *from)
{
    size_t length = (size_t)(rc_json_offset(json) - from->offset);
    memcpy(gap->text, json->at - length, length);
    gap->mask = ((uint64_t)1 << length) - 1;
    gap->length = (uint8_t)length;
    gap->lines = (uint8_t)(json->line - from->line);
    gap->tail = (uint8_t)(rc_json_offset(json) - json->line_start);
    gap->is_first = from->fresh;
    size_t hash = rc_gap_hash(gap->text);
    while (gaps->table[hash & gaps->mask])
        hash++;
    gaps->table[hash & gaps->mask] = gap;
    gaps->room--;
}

rc_gap *rc_gaps_read(rc_binder *binder, rc_json *json, const rc_slot *slot)
{
    rc_gaps *gaps = rc_gaps_of(binder, slot);
    rc_json_mark from = rc_json_here(json);
    /* The window's end may have hidden a gap that is known. */
    bool was_in_sight = (size_t)(json->end - json->at) >= RC_GAP_SIZE;
    rc_json_token name;
    rc_meaning *meaning = NULL;
    if (rc_json_member(json, &name)) {
        meaning = rc_meaning_of(binder, slot, name.text, RC_MEMBERS);
        if (!meaning)
            rc_json_run_out_of_memory(json);
        rc_json_peek(json);
    }
    gaps->other.meaning = json->fault ? NULL : meaning;
    gaps->other.plain = meaning ? meaning->plain : NULL;
    if (json->fault)
        return &gaps->other;
    /* A CR at the end may be half of a line break the next time. */
    bool fits = rc_json_offset(json) - from.offset <= RC_GAP_SIZE && json->at[-1] != '\r';
    rc_gap *gap = fits && was_in_sight && gaps->room ? RC_NEW(&binder->arena, rc_gap, 1) : NULL;
    if (!gap)
        return &gaps->other;
    *gap = gaps->other;
    keep(gaps, gap, json, &from);
    return gap;
}
