/* Putting a cell into a slot: missing values, scalars, and packed text. */
#include "record/container.h"
#include "record/json_binding.h"
#include "record/packed.h"
#include "record/scalar.h"

/** The separators that are left for a packed value and its parts, outermost first. */
typedef struct separators {
    const char *const *given; /**< `@sep`, or NULL for the defaults. */
    size_t level;
    bool is_part; /**< The value was cut from a larger one, so it is neither JSON nor on its own. */
} separators;

static void put_value(rc_binder *binder, rc_frame *frame, const rc_slot *slot, const rc_cell *cell,
                      separators marks);

/* Scalars ---------------------------------------------------------------------------------- */

static bool read_scalar(rc_binder *binder, const rc_frame *frame, const rc_slot *slot,
                        const rc_cell *cell, rowcast_key *key)
{
    rc_scalar_reader reader;
    reader.type = slot->kind == ROWCAST_REF ? rc_key_type(slot->type) : slot->type;
    reader.names = slot->names;
    reader.format = slot->field->format;
    reader.separator = slot->name && slot->field->separators ? slot->field->separators[0] : NULL;
    reader.decimal = binder->job->source->decimal;
    reader.semicolons = binder->semicolons;
    reader.terse = !rc_wants_suggestions(binder);
    if (!rc_scalar_read(&reader, cell, key))
        return rc_bad_value(binder, frame, slot, reader.code, "%s", reader.complaint);
    if (reader.type->kind != ROWCAST_STRING)
        return true;
    key->text = rc_arena_text(rc_text_arena(binder, slot), reader.text.data, reader.text.length);
    return key->text || rc_out_of_memory(binder);
}

static void put_scalar(rc_binder *binder, const rc_frame *frame, const rc_slot *slot,
                       const rc_cell *cell)
{
    rowcast_key key;
    if (!rc_claim(binder, frame, slot) || !read_scalar(binder, frame, slot, cell, &key))
        return;
    if (rc_key_store(&binder->segment->drafts, slot->type, key, rc_slot_value(frame, slot)))
        rc_slot_give(frame, slot);
    else
        rc_out_of_memory(binder);
    rc_trace(binder, frame, slot);
}

void rc_put_flags(rc_binder *binder, rc_frame *frame, const rc_slot *slot, const rc_cell *cell)
{
    rowcast_key key = {0};
    void *value = rc_slot_value(frame, slot);
    if (!rc_cell_is_empty(cell) && !read_scalar(binder, frame, slot, cell, &key))
        return;
    if (rc_is_given(frame, slot))
        key.integer |= rc_integer_load(rc_storage_kind(slot->type), value);
    rc_integer_store(slot->type->size, value, key.integer);
    rc_slot_give(frame, slot);
    rc_trace(binder, frame, slot);
}

/* Missing values --------------------------------------------------------------------------- */

/** Empty text gives nothing, but lets a string that would be missing be "". */
static void put_empty(const rc_frame *frame, const rc_slot *slot)
{
    if (slot->value)
        put_empty(frame, slot->value);
    if (slot->kind == ROWCAST_STRING && !slot->optional && !rc_is_given(frame, slot) &&
        !(slot->name && slot->field->default_text) &&
        !(frame->via && frame->via->kind == ROWCAST_MAP && slot == RC_ENTRY_KEY(frame)))
        rc_pointer_store(rc_slot_value(frame, slot), rc_empty_text);
}

static void put_none(rc_binder *binder, rc_frame *frame, const rc_slot *slot)
{
    if (!slot->name && frame->via->kind != ROWCAST_ARRAY) {
        frame->dropped = true;
    } else if (rc_claim(binder, frame, slot)) {
        /* It counts as given where it has a meaning, so that it overrides a base or a patch. */
        if (slot->optional)
            memset(frame->data + slot->start, 0, slot->whole->size);
        if (!slot->children && !rc_bit_is_set(frame->shape->required[binder->sparse], slot->index))
            rc_mark_given(frame, slot);
    }
}

bool rc_is_empty_for(const rc_slot *slot, const rc_cell *cell)
{
    if (cell->form > RC_FORM_JSON_STRING)
        return rc_cell_is_empty(cell);
    if (slot->value)
        slot = slot->value;
    if (slot->kind == ROWCAST_STRING)
        return !cell->length &&
               (cell->form != RC_FORM_JSON_STRING || slot->field->flags & ROWCAST_FIELD_KEY);
    return !rc_text_trim_blanks(rc_cell_text(cell)).length;
}

/* Packed text ------------------------------------------------------------------------------ */

typedef struct splitter {
    rc_text rest;
    rc_text separator;
    rc_cell whole; /**< The only part, if the cell is no text. */
    separators inner;
} splitter;

static splitter split(const rc_cell *cell, separators marks)
{
    splitter parts = {rc_text_trim(rc_cell_text(cell)),
                      rc_separator_at(marks.given, marks.level),
                      *cell,
                      {marks.given, marks.level + 1, true}};
    rc_text outermost = rc_separator_at(marks.given, 0);
    if (!marks.is_part && marks.level && outermost.length && rc_text_find(parts.rest, outermost) &&
        !(parts.separator.length && rc_text_find(parts.rest, parts.separator)))
        parts.separator = outermost;
    if (cell->form > RC_FORM_JSON_STRING)
        parts.rest = rc_text_of("?");
    return parts;
}

static bool next_part(splitter *parts, rc_cell *part)
{
    if (!parts->rest.length)
        return false;
    if (parts->whole.form > RC_FORM_JSON_STRING) {
        *part = parts->whole;
        parts->rest.length = 0;
        return true;
    }
    rc_text rest = parts->rest;
    const char *end = parts->separator.length ? rc_text_find(rest, parts->separator) : NULL;
    size_t length = end ? (size_t)(end - rest.data) : rest.length;
    parts->rest = rc_text_after(rest, end ? length + parts->separator.length : length);
    /* Several spaces that part values are one separator. */
    if (rc_text_is(parts->separator, " "))
        parts->rest = rc_text_trim(parts->rest);
    *part = rc_cell_of(rc_text_trim((rc_text){rest.data, length}),
                       parts->whole.form <= RC_FORM_QUOTED ? RC_FORM_CELL : RC_FORM_TEXT);
    return true;
}

static void put_part(rc_binder *binder, rc_frame *frame, const rc_slot *slot, const rc_cell *part,
                     separators marks)
{
    if (slot->name && slot->field->separators)
        marks = (separators){slot->field->separators, 0, true};
    if (!rc_put_quickly(binder, frame, slot, part))
        put_value(binder, frame, slot, part, marks);
}

/** `1,000`, or `0,75` for floats: more likely one number than a list. */
static bool looks_like_one_number(const rc_slot *list, rc_text text)
{
    rowcast_kind kind = rc_key_type(list->type->element)->kind;
    bool is_real = kind == ROWCAST_F32 || kind == ROWCAST_F64;
    if (list->kind != ROWCAST_LIST || !(is_real || rc_is_integer_kind(kind)))
        return false;
    if (!rc_text_skip(&text, "-"))
        rc_text_skip(&text, "+");
    rc_text lead = rc_text_take_digits(&text);
    if (!lead.length || lead.length > 3)
        return false;
    if (lead.data[0] == '0')
        return is_real && lead.length == 1 && rc_text_skip(&text, ",") &&
               rc_text_take_digits(&text).length && !text.length;
    bool has_zero = false;
    while (rc_text_skip(&text, ",")) {
        rc_text group = rc_text_take_digits(&text);
        if (group.length != 3)
            return false;
        has_zero |= group.data[0] == '0';
    }
    if (is_real && rc_text_skip(&text, "."))
        rc_text_take_digits(&text);
    return has_zero && !text.length;
}

static void put_packed_sequence(rc_binder *binder, rc_frame *frame, const rc_slot *slot,
                                const rc_cell *cell, separators marks)
{
    splitter parts = split(cell, marks);
    if (!marks.given && rc_text_is(parts.separator, ",") &&
        looks_like_one_number(slot, parts.rest)) {
        rc_bad_value(binder, frame, slot, ROWCAST_CODE_AMBIGUOUS,
                     "%s could be one number or a list; give the field @sep(\",\") if it is a "
                     "list, or another separator such as @sep(\"|\")",
                     rc_quote(parts.rest).text);
        return;
    }
    rc_sequence sequence;
    if (!rc_sequence_open(binder, &sequence, frame, slot))
        return;
    for (rc_cell part; next_part(&parts, &part);) {
        rc_frame *element = rc_sequence_next(binder, &sequence);
        put_part(binder, element, element->shape->slots, &part, parts.inner);
        rc_sequence_keep(binder, &sequence, (rc_text){NULL, 0});
    }
    rc_sequence_close(binder, &sequence);
}

static void put_packed_fields(rc_binder *binder, rc_frame *frame, const rc_slot *slot,
                              splitter parts)
{
    size_t places = rc_place_count(slot->type);
    size_t faults = binder->faults.count;
    rc_cell part;
    for (size_t place = 0; place < places; place++) {
        int field = slot->type->omitted_count ? rc_field_in_place(slot->type, place) : (int)place;
        if (next_part(&parts, &part) && field >= 0)
            put_part(binder, frame, &slot->children[field], &part, parts.inner);
    }
    if (next_part(&parts, &part))
        rc_bad_value(binder, frame, slot, ROWCAST_CODE_VALUE, "%s has too many parts",
                     rc_quote(rc_cell_text(&parts.whole)).text);
    /* The parts that seem absent may lie in the one that could not be read. */
    if (RC_UNLIKELY(binder->faults.count != faults))
        rc_give_all(frame, slot);
}

static void put_packed_union(rc_binder *binder, rc_frame *frame, const rc_slot *slot,
                             splitter parts)
{
    rc_cell tag = RC_EMPTY_CELL;
    next_part(&parts, &tag);
    rc_frame *box = rc_choose(binder, frame, slot, &tag);
    if (box)
        put_packed_fields(binder, box, box->shape->slots, parts);
}

static bool is_json(const rc_slot *slot, const rc_cell *cell, separators marks)
{
    rc_text text = rc_text_trim(rc_cell_text(cell));
    if (marks.given || marks.is_part || !text.length ||
        (text.data[0] != '[' && text.data[0] != '{'))
        return false;
    const rc_slot *value = slot->kind == ROWCAST_STRUCT ? rc_slot_fields(slot)->value : NULL;
    return !value || (text.data[0] == '{' && value->kind != ROWCAST_STRING &&
                      value->kind != ROWCAST_JSON && value->kind <= ROWCAST_REF);
}

static void put_compound(rc_binder *binder, rc_frame *frame, const rc_slot *slot,
                         const rc_cell *cell, separators marks)
{
    /* Types can recur, so that a short text could go down for ever. */
    if (rc_frame_depth(frame) >= RC_MAX_DEPTH)
        rc_bad_value(binder, frame, slot, ROWCAST_CODE_LIMIT, RC_TOO_DEEP);
    else if (is_json(slot, cell, marks))
        rc_put_json_text(binder, frame, slot, rc_cell_text(cell));
    else if (rc_slot_is_sequence(slot))
        put_packed_sequence(binder, frame, slot, cell, marks);
    else if (slot->kind == ROWCAST_UNION)
        put_packed_union(binder, frame, slot, split(cell, marks));
    else if (!rc_enter_struct(binder, &frame, &slot))
        return;
    else if (slot->value)
        rc_put(binder, frame, slot->value, cell);
    else
        put_packed_fields(binder, frame, slot, split(cell, marks));
}

static void put_value(rc_binder *binder, rc_frame *frame, const rc_slot *slot, const rc_cell *cell,
                      separators marks)
{
    char digits[RC_NUMBER_SIZE];
    if (cell->form == RC_FORM_NULL)
        return;
    if (cell->form == RC_FORM_BROKEN) {
        rc_bad_value(binder, frame, slot, ROWCAST_CODE_VALUE, "%.*s",
                     RC_TEXT_ARGS(rc_cell_text(cell)));
    } else if (slot->field->none && (!slot->name || !rc_is_empty_for(slot, cell)) &&
               rc_is_none(slot->field, cell, binder->job->source->decimal)) {
        put_none(binder, frame, slot);
    } else if (rc_is_empty_for(slot, cell)) {
        put_empty(frame, slot);
    } else if (slot->kind == ROWCAST_JSON) {
        rc_cell written = rc_cell_with_text(cell, digits);
        rc_put_json_text(binder, frame, slot, rc_cell_text(&written));
    } else if (slot->kind <= ROWCAST_REF &&
               !(slot->kind == ROWCAST_FLAGS && is_json(slot, cell, marks))) {
        put_scalar(binder, frame, slot, cell);
    } else {
        put_compound(binder, frame, slot, cell, marks);
    }
}

void rc_put_cell(rc_binder *binder, rc_frame *frame, const rc_slot *slot, const rc_cell *cell)
{
    put_value(binder, frame, slot, cell, (separators){slot->field->separators, slot->level, false});
}

void rc_put(rc_binder *binder, rc_frame *frame, const rc_slot *slot, const rc_cell *cell)
{
    if (!rc_put_quickly(binder, frame, slot, cell))
        rc_put_cell(binder, frame, slot, cell);
}
