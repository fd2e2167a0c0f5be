/*
 * The members of JSON objects into the fields of structs and unions.
 *
 * The text between two values, such as `,\n  "name": `, is a gap. A file has few different ones,
 * and mostly in the same order, so they are recognized whole and not tokenized.
 */
#include "record/container.h"
#include "record/json_binding.h"
#include "record/route.h"

#define GAP_SIZE (3 * (size_t)RC_VECTOR_SIZE)

/** With fewer doubts than this, the gap that followed last time is expected again. */
#define GAP_TRUSTED 5

/** A gap that has been met, which is a guess at what comes next. */
typedef struct rc_gap {
    char text[GAP_SIZE];
    uint64_t mask; /**< A bit for each byte. With the top one set, it matches nothing. */
    uint8_t length;
    uint8_t lines;  /**< How many line breaks it has. */
    uint8_t tail;   /**< How many bytes follow the last one. */
    bool is_first;  /**< It follows the `{`. */
    uint8_t doubts; /**< How often `next` has been wrong of late. */

    struct rc_gap *next;  /**< The gap that followed it last time. */
    rc_meaning *meaning;  /**< Of the name in it. NULL if it ends the object. */
    const rc_slot *plain; /**< The meaning's slot, if the name is simply one of the frame's. */
} rc_gap;

/** The gaps that have been met in one struct slot. */
typedef struct rc_gaps {
    rc_gap start; /**< Stands before the first gap, and matches nothing. */
    rc_gap other; /**< Stands for the latest gap, if that is not kept. */
    size_t room;  /**< How many more may be kept. */
    size_t mask;
    rc_gap *table[]; /**< By hash_gap, with open addressing. */
} rc_gaps;

RC_ALWAYS_INLINE uint64_t compare_gap(const rc_gap *gap, const char *at, size_t offset)
{
    rc_vector same =
        rc_vector_equal(rc_vector_load(at + offset), rc_vector_load(gap->text + offset));
    return (uint64_t)rc_vector_mask(same) << offset;
}

RC_ALWAYS_INLINE bool stands_at(const rc_gap *gap, const char *at)
{
    uint64_t same = compare_gap(gap, at, 0) | compare_gap(gap, at, RC_VECTOR_SIZE);
    return RC_LIKELY(!(gap->mask & ~same)) ||
           !(gap->mask & ~(same | compare_gap(gap, at, GAP_SIZE - RC_VECTOR_SIZE)));
}

/** Hashes the 16 bytes that end with the first `:` or `}`, with no branch on how many there are. */
RC_ALWAYS_INLINE size_t hash_gap(const char *at)
{
    uint64_t ends = (uint64_t)1 << (GAP_SIZE - 1);
    for (size_t offset = 0; offset < GAP_SIZE; offset += RC_VECTOR_SIZE) {
        rc_vector chunk = rc_vector_load(at + offset);
        ends |= (uint64_t)rc_vector_mask(
                    rc_vector_or(rc_vector_is(chunk, ':'), rc_vector_is(chunk, '}')))
                << offset;
    }
    size_t length = (size_t)__builtin_ctzll(ends) + 1;
    size_t last = RC_MAX(length, 8);
    size_t excess = 8 * (last - length);
    uint64_t head = rc_dict_load(at + RC_MAX(length, 16) - 16, 8);
    uint64_t tail = rc_dict_load(at + last - 8, 8);
    uint64_t both = head ^ tail * 3;
    both = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? both << excess : head >> excess;
    return (size_t)((both + length) * 0x9E3779B97F4A7C15U >> 48);
}

/** The known gap that stands at `at`, or NULL. */
RC_ALWAYS_INLINE rc_gap *find_gap(const rc_gaps *gaps, const char *at, bool is_first)
{
    for (size_t hash = hash_gap(at);; hash++) {
        rc_gap *gap = gaps->table[hash & gaps->mask];
        if (!gap || (stands_at(gap, at) && gap->is_first == is_first))
            return gap;
    }
}

/**
 * The likeliest gap to follow the value at `at`, which follows `last`. Where members come and go,
 * it is looked up before the value is read, so that the processor does both at once.
 */
RC_ALWAYS_INLINE rc_gap *foresee_gap(rc_gaps *gaps, const rc_gap *last, const char *at)
{
    if (RC_LIKELY(last->doubts < GAP_TRUSTED) || !last->plain || !last->plain->quick)
        return last->next;
    rc_vector chunk = rc_vector_load(at);
    rc_vector ends = rc_vector_or(rc_vector_is(chunk, ','), rc_vector_is(chunk, '}'));
    ends = rc_vector_or(ends, rc_vector_at_most(chunk, rc_vector_splat('\r')));
    at += __builtin_ctz(rc_vector_mask(ends) | 1U << RC_VECTOR_SIZE);
    rc_gap *gap = gaps->table[hash_gap(at) & gaps->mask];
    return gap && !gap->is_first ? gap : &gaps->start;
}

/** NULL if memory runs out. */
static RC_NEVER_INLINE rc_gaps *make_gaps(rc_binder *binder, const rc_slot *slot)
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
    size_t hash = hash_gap(gap->text);
    while (gaps->table[hash & gaps->mask])
        hash++;
    gaps->table[hash & gaps->mask] = gap;
    gaps->room--;
}

/** Reads the next gap by the tokenizer, and learns it. At a fault, it gives an end. */
static RC_NEVER_INLINE rc_gap *read_gap(rc_binder *binder, rc_json *json, const rc_slot *slot,
                                        rc_gaps *gaps)
{
    rc_json_mark from = rc_json_here(json);
    /* The window's end may have hidden a gap that is known. */
    bool was_in_sight = (size_t)(json->end - json->at) >= GAP_SIZE;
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
    bool fits = rc_json_offset(json) - from.offset <= GAP_SIZE && json->at[-1] != '\r';
    rc_gap *gap = fits && was_in_sight && gaps->room ? RC_NEW(&binder->arena, rc_gap, 1) : NULL;
    if (!gap)
        return &gaps->other;
    *gap = gaps->other;
    keep(gaps, gap, json, &from);
    return gap;
}

/** Steps over the gap at `*at`, which follows `last` and is probably `likely`, and returns it. */
RC_ALWAYS_INLINE rc_gap *pass_gap(rc_binder *binder, rc_json *json, const rc_slot *slot,
                                  rc_gaps *gaps, rc_gap *last, rc_gap *likely, const char **at)
{
    bool is_expected = stands_at(likely, *at);
    rc_gap *gap = RC_LIKELY(is_expected) ? likely : find_gap(gaps, *at, last == &gaps->start);
    if (RC_UNLIKELY(!gap)) {
        json->at = *at;
        json->fresh = last == &gaps->start;
        gap = read_gap(binder, json, slot, gaps);
        *at = json->at;
        return gap;
    }
    if (RC_LIKELY(is_expected && last->doubts < GAP_TRUSTED)) {
        last->doubts = 0;
    } else {
        int doubts = last->doubts + 1 - 2 * (gap == last->next);
        last->doubts = (uint8_t)RC_MIN(doubts, 4 * GAP_TRUSTED);
        last->next = gap;
    }
    *at += gap->length;
    if (gap->lines) {
        json->line += gap->lines;
        json->line_start = json->offset + (uint64_t)(*at - json->start) - gap->tail;
    }
    if (!gap->meaning)
        json->depth--;
    return gap;
}

/* Members ---------------------------------------------------------------------------------- */

/** A variant, which waits until the name that it replaces has been read. */
typedef struct postponed {
    struct postponed *next;
    const rc_meaning *meaning;
    rc_json_mark value;
    bool is_repeated; /**< It comes again, which is read first and must not be replaced. */
} postponed;

typedef struct object {
    rc_frame *frame;
    const rc_slot *slot;
    postponed *variants;
    bool has_tag;
} object;

static void put_by_meaning(rc_binder *binder, rc_json *json, rc_frame *frame,
                           const rc_meaning *meaning, bool replaces)
{
    rc_json_token token = rc_json_value(json);
    rc_cell cell = rc_json_cell(&token);
    bool is_empty = !meaning->plain && token.kind < RC_JSON_ARRAY &&
                    (!cell.length || rc_is_empty_for(rc_meaning_end(meaning)->slot, &cell));
    const rc_route *end = is_empty ? NULL : rc_follow(binder, &frame, meaning, true, NULL);
    if (end && replaces)
        rc_withdraw(frame, end->slot);
    if (end)
        rc_put_json(binder, json, frame, end->slot, &token);
    else
        rc_json_skip(json, token);
}

static void postpone(rc_binder *binder, const rc_json *json, object *self,
                     const rc_meaning *meaning)
{
    postponed *same = self->variants;
    while (same && (same->meaning->plane != meaning->plane ||
                    rc_meaning_end(same->meaning)->slot != rc_meaning_end(meaning)->slot))
        same = same->next;
    if (same)
        same->is_repeated = true;
    postponed *variant = rc_scratch(binder, sizeof *variant);
    if (variant) {
        *variant = (postponed){self->variants, meaning, rc_json_here(json), false};
        self->variants = variant;
    }
}

static bool is_tag(const object *self, rc_text name)
{
    const rc_slot *via = self->frame->via;
    return via && via->kind == ROWCAST_UNION && !self->slot->parent && rc_is_tag(via, name);
}

static RC_NEVER_INLINE void put_unusual_member(rc_binder *binder, rc_json *json, object *self,
                                               rc_meaning *meaning)
{
    rc_json_move_to(binder, json, rc_json_position(json));
    if (is_tag(self, meaning->name)) {
        if (self->has_tag)
            rc_bad_value(binder, self->frame->parent, self->frame->via, ROWCAST_CODE_DUPLICATE,
                         "its tag %s is given twice", rc_quote(meaning->name).text);
        self->has_tag = true;
        rc_text tag = rc_json_plain_string(json->at);
        if (tag.data)
            json->at += tag.length + 2;
        else
            rc_json_skip_next(json);
    } else if (!rc_meaning_use(binder, self->slot, meaning)) {
        rc_json_skip_next(json);
    } else if (meaning->is_variant) {
        postpone(binder, json, self, meaning);
        rc_json_skip_next(json);
    } else if (meaning->plane == RC_PLANE_CONTROL) {
        rc_frame *control = rc_record_plane(binder, RC_PLANE_CONTROL);
        if (control)
            rc_put_json_value(binder, json, control, meaning->route->slot);
        else
            rc_json_skip_next(json);
    } else {
        put_by_meaning(binder, json, self->frame, meaning, false);
    }
}

static void put_variants(rc_binder *binder, rc_json *json, const object *self)
{
    rc_json_mark end = rc_json_here(json);
    for (const postponed *variant = self->variants; variant; variant = variant->next) {
        rc_json_return(json, variant->value);
        put_by_meaning(binder, json, self->frame, variant->meaning, !variant->is_repeated);
    }
    rc_json_return(json, end);
}

/** The way with no gaps, for which a name need not always mean the same. */
static RC_NEVER_INLINE void put_members_slowly(rc_binder *binder, rc_json *json, rc_frame *frame,
                                               const rc_slot *slot)
{
    object self = {.frame = frame, .slot = slot};
    for (rc_json_token name; rc_json_member(json, &name);) {
        rc_meaning *meaning = rc_meaning_of(binder, slot, name.text, RC_MEMBERS);
        rc_json_peek(json);
        if (!meaning)
            rc_json_run_out_of_memory(json);
        else if (!json->fault)
            put_unusual_member(binder, json, &self, meaning);
    }
    put_variants(binder, json, &self);
}

void rc_put_json_members(rc_binder *binder, rc_json *json, rc_frame *frame, const rc_slot *slot)
{
    if (RC_UNLIKELY(!binder->quick)) {
        put_members_slowly(binder, json, frame, slot);
        return;
    }
    object self = {.frame = frame, .slot = slot};
    const rc_lexicon *lexicon = binder->lexicons[slot->struct_id];
    rc_gaps *gaps = RC_LIKELY(lexicon && lexicon->gaps) ? lexicon->gaps : make_gaps(binder, slot);
    if (RC_UNLIKELY(!gaps)) {
        rc_json_run_out_of_memory(json);
        return;
    }
    const char *at = json->at;
    json->fresh = false;
    for (rc_gap *gap = &gaps->start, *likely = gap->next;;) {
        gap = pass_gap(binder, json, slot, gaps, gap, likely, &at);
        if (!gap->meaning)
            break;
        likely = foresee_gap(gaps, gap, at);
        const char *end = gap->plain ? rc_json_put_quickly(binder, frame, gap->plain, at) : NULL;
        if (RC_LIKELY(end)) {
            at = end;
            continue;
        }
        json->at = at;
        if (gap->plain)
            rc_put_json_next(binder, json, frame, gap->plain);
        else
            put_unusual_member(binder, json, &self, gap->meaning);
        at = json->at;
    }
    json->at = at;
    if (RC_UNLIKELY(self.variants))
        put_variants(binder, json, &self);
}

/**
 * Looks ahead for a union's tag, past plain strings and numbers. Returns the member that it names
 * exactly, or a negative number if the tokenizer must look.
 */
static int foresee_member(const rc_slot *slot, const char *at)
{
    for (;; at++) {
        while (rc_is_space(*at))
            at++;
        rc_text name = rc_json_plain_string(at);
        if (!name.data || at[name.length + 2] != ':')
            return RC_NO_NAME;
        at += name.length + 3;
        at += *at == ' ';
        rc_text text = rc_json_plain_string(at);
        if (rc_is_tag(slot, name))
            return text.data ? rc_names_find_exact(slot->names, text) : RC_NO_NAME;
        uint64_t digits = 0;
        size_t places;
        at = text.data ? at + text.length + 2
                       : rc_scan_decimal(at + (*at == '-'), RC_JSON_BOUND(at), &digits, &places);
        if (!at || *at != ',')
            return RC_NO_NAME;
    }
}

static rc_frame *choose(rc_binder *binder, rc_json *json, rc_frame *frame, const rc_slot *slot)
{
    int kind =
        binder->quick && !rc_is_given(frame, slot) ? foresee_member(slot, json->at) : RC_NO_NAME;
    if (kind >= 0)
        return rc_choose_member(binder, frame, slot, kind);
    rc_json_token tag = rc_json_find_member(json, slot->type->tag, slot->has_exact_tag);
    rc_cell cell = rc_json_cell(&tag);
    rc_json_move_to(binder, json, tag.position);
    return json->fault ? NULL : rc_choose(binder, frame, slot, &cell);
}

void rc_put_json_union(rc_binder *binder, rc_json *json, rc_frame *frame, const rc_slot *slot)
{
    rc_frame *box = choose(binder, json, frame, slot);
    if (!box)
        rc_json_leave(json, RC_JSON_OBJECT);
    else if (slot->has_exact_tag)
        put_members_slowly(binder, json, box, box->shape->slots);
    else
        rc_put_json_members(binder, json, box, box->shape->slots);
}
