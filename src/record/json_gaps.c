/* Learning the gaps between the values of JSON objects. */
#include "record/json_gaps.h"

static rc_gap blank_gap(rc_gaps *gaps)
{
    return (rc_gap){.mask = UINT64_MAX, .next = &gaps->start};
}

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
    gaps->start = gaps->end = blank_gap(gaps);
    gaps->room = room;
    gaps->mask = size - 1;
    lexicon->gaps = gaps;
    return gaps;
}

/** NULL if memory runs out. */
static rc_gap *gap_for_name(rc_binder *binder, rc_gaps *gaps, const rc_slot *slot, rc_text name)
{
    rc_gap *gap = rc_dict_get(&gaps->by_name, name);
    if (gap)
        return gap;
    rc_meaning *meaning = rc_meaning_of(binder, slot, name, RC_MEMBERS);
    gap = meaning ? RC_NEW(&binder->arena, rc_gap, 1) : NULL;
    rc_dict_entry *entry = gap ? rc_dict_put(&gaps->by_name, &binder->arena, name) : NULL;
    if (!entry)
        return NULL;
    *gap = blank_gap(gaps);
    gap->meaning = meaning;
    gap->plain = meaning->plain;
    entry->value = gap;
    return gap;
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
    rc_gap *general = &gaps->end;
    if (rc_json_member(json, &name)) {
        general = gap_for_name(binder, gaps, slot, name.text);
        rc_json_peek(json);
    }
    if (!general)
        rc_json_run_out_of_memory(json);
    if (json->fault || !general)
        return &gaps->end;
    /* A CR at the end may be half of a line break the next time. */
    bool fits = rc_json_offset(json) - from.offset <= RC_GAP_SIZE && json->at[-1] != '\r';
    rc_gap *gap = fits && was_in_sight && gaps->room ? RC_NEW(&binder->arena, rc_gap, 1) : NULL;
    if (!gap)
        return general;
    *gap = *general;
    keep(gaps, gap, json, &from);
    return gap;
}
