/* JSON values into slots. */
#include "record/json_binding.h"

#include "record/container.h"
#include "record/json_gaps.h"
#include "record/json_quick.h"
#include "record/json_tokens.h"
#include "record/scalar.h"

static const rc_text no_name = {NULL, 0};

void rc_json_refuse(rc_binder *binder, rc_json *json, const rc_frame *frame, const rc_slot *slot,
                    const rc_json_token *token)
{
    const char *found = token->kind == RC_JSON_ARRAY ? "an array" : "an object";
    rc_json_skip(json, *token);
    if (!json->fault)
        rc_bad_value(binder, frame, slot, ROWCAST_CODE_VALUE, "expected %s, but found %s",
                     slot->type->name,
                     token->kind < RC_JSON_ARRAY ? rc_quote(token->text).text : found);
}

static void put_members(rc_binder *binder, rc_json *json, rc_frame *frame, const rc_slot *slot);
static void put_union(rc_binder *binder, rc_json *json, rc_frame *frame, const rc_slot *slot);
static void put_sequence(rc_binder *binder, rc_json *json, rc_frame *frame, const rc_slot *slot,
                         rc_json_kind kind);

static RC_NEVER_INLINE void put_next_slowly(rc_binder *binder, rc_json *json, rc_frame *frame,
                                            const rc_slot *slot)
{
    rc_json_token token = rc_json_value(json);
    rc_put_json(binder, json, frame, slot, &token);
}

/** Reads a value that is no clean scalar. Plain structs, lists, maps and unions need no token. */
RC_ALWAYS_INLINE void put_next_compound(rc_binder *binder, rc_json *json, rc_frame *frame,
                                        const rc_slot *slot)
{
    rc_position position = rc_json_position(json);
    if (slot->kind == ROWCAST_LIST && rc_json_enter_quickly(json, '[')) {
        rc_json_move_to(binder, json, position);
        put_sequence(binder, json, frame, slot, RC_JSON_ARRAY);
    } else if (slot->kind == ROWCAST_STRUCT && !slot->boxed && !rc_is_given(frame, slot) &&
               !slot->field->entries[0] && rc_json_enter_quickly(json, '{')) {
        rc_slot_give(frame, slot);
        put_members(binder, json, frame, slot);
    } else if (slot->kind == ROWCAST_MAP && !slot->field->entries[0] &&
               rc_json_enter_quickly(json, '{')) {
        rc_json_move_to(binder, json, position);
        put_sequence(binder, json, frame, slot, RC_JSON_OBJECT);
    } else if (slot->kind == ROWCAST_UNION && rc_json_enter_quickly(json, '{')) {
        rc_json_move_to(binder, json, position);
        put_union(binder, json, frame, slot);
    } else {
        put_next_slowly(binder, json, frame, slot);
    }
}

RC_ALWAYS_INLINE void put_next(rc_binder *binder, rc_json *json, rc_frame *frame,
                               const rc_slot *slot)
{
    const char *end = binder->quick ? rc_json_put_quickly(binder, frame, slot, json->at) : NULL;
    if (end)
        json->at = end;
    else
        put_next_compound(binder, json, frame, slot);
}

/* Objects ---------------------------------------------------------------------------------- */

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
    const rc_route *end = is_empty ? NULL : rc_follow(binder, &frame, meaning, true);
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
            put_next(binder, json, control, meaning->route->slot);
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

/** put_members with no gaps, for which a name need not always mean the same. */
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

/** Reads the members of the object that has just been entered into the children of `slot`. */
static void put_members(rc_binder *binder, rc_json *json, rc_frame *frame, const rc_slot *slot)
{
    if (RC_UNLIKELY(!binder->quick)) {
        put_members_slowly(binder, json, frame, slot);
        return;
    }
    object self = {.frame = frame, .slot = slot};
    rc_gaps *gaps = rc_gaps_of(binder, slot);
    if (RC_UNLIKELY(!gaps)) {
        rc_json_run_out_of_memory(json);
        return;
    }
    const char *at = json->at;
    json->fresh = false;
    for (rc_gap *gap = &gaps->start, *likely = gap->next;;) {
        gap = rc_gaps_step(binder, json, slot, gaps, gap, likely, &at);
        if (!gap->meaning)
            break;
        likely = rc_gaps_foresee(gaps, gap, at);
        const char *end = gap->plain ? rc_json_put_quickly(binder, frame, gap->plain, at) : NULL;
        if (RC_LIKELY(end)) {
            at = end;
            continue;
        }
        json->at = at;
        if (gap->plain)
            put_next_compound(binder, json, frame, gap->plain);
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
    for (double real;; at++) {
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
        at = text.data ? at + text.length + 2 : rc_scan_real(at, RC_JSON_BOUND(at), false, &real);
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

static void put_union(rc_binder *binder, rc_json *json, rc_frame *frame, const rc_slot *slot)
{
    rc_frame *box = choose(binder, json, frame, slot);
    if (!box)
        rc_json_leave(json, RC_JSON_OBJECT);
    else if (slot->has_exact_tag)
        put_members_slowly(binder, json, box, box->shape->slots);
    else
        put_members(binder, json, box, box->shape->slots);
}

/* Maps and arrays -------------------------------------------------------------------------- */

/** Whether the values of `slot` can be written in place on the stack: aligned, and with no flag. */
static bool takes_clean_values(const rc_binder *binder, const rc_sequence *sequence,
                               const rc_slot *slot)
{
    return binder->quick && slot->quick && !slot->optional &&
           (binder->stack.size & (sequence->element.via->type->element->alignment - 1)) == 0;
}

/** The end of the stack, with `size` bytes free there. NULL if memory runs out. */
RC_ALWAYS_INLINE char *stack_room(rc_binder *binder, size_t size)
{
    rc_buffer *stack = &binder->stack;
    return RC_LIKELY(size < stack->capacity - stack->size) || rc_buffer_reserve(stack, size)
               ? stack->data + stack->size
               : NULL;
}

/** Reads entries such as `"key": 1,` straight to the map's end, as long as they are clean. */
static void put_clean_entries(rc_binder *binder, rc_json *json, rc_sequence *map)
{
    enum { LARGEST = 2 * sizeof(rowcast_key) };
    const rc_shape *shape = map->element.shape;
    while (json->fresh || *json->at == ',') {
        rc_json_mark start = rc_json_here(json);
        const char *at = rc_json_pass_space(json, json->at + !json->fresh);
        rc_text key = rc_json_plain_string(at);
        uint32_t given = 0;
        rc_frame entry = {.data = stack_room(binder, LARGEST), .given = &given};
        const char *end = NULL;
        if (entry.data && key.length && key.length <= RC_MAX_VALUE && at[key.length + 2] == ':') {
            memset(entry.data, 0, LARGEST);
            at += key.length + 3;
            end = rc_json_put_quickly(binder, &entry, &shape->slots[RC_VALUE_SLOT],
                                      at + (*at == ' '));
        }
        if (!end || !rc_quick_padded(binder, &entry, &shape->slots[RC_KEY_SLOT], key)) {
            rc_json_return(json, start);
            return;
        }
        json->at = end;
        json->fresh = false;
        binder->stack.size += shape->size;
        map->element.index++;
    }
}

static void put_map(rc_binder *binder, rc_json *json, rc_sequence *map)
{
    bool may_be_clean = takes_clean_values(binder, map, RC_ENTRY_VALUE(&map->element));
    for (rc_json_token name;;) {
        if (may_be_clean && !json->fault)
            put_clean_entries(binder, json, map);
        if (!rc_json_member(json, &name))
            return;
        rc_json_peek(json);
        rc_json_move_to(binder, json, name.position);
        rc_frame *entry = rc_sequence_next(binder, map);
        rc_cell key = rc_json_cell(&name);
        rc_put(binder, entry, RC_ENTRY_KEY(entry), &key);
        put_next(binder, json, entry, RC_ENTRY_VALUE(entry));
        entry->dropped |= json->fault != NULL;
        rc_sequence_keep(binder, map, name.text);
    }
}

/** Reads clean scalars straight to the list's end. False once the array is left. */
static bool put_clean_elements(rc_binder *binder, rc_json *json, rc_sequence *list)
{
    const rc_slot *slot = list->element.shape->slots;
    size_t size = list->element.shape->size;
    do {
        uint32_t given = 0;
        rc_frame element = {.data = stack_room(binder, size), .given = &given};
        const char *end =
            element.data ? rc_json_put_quickly(binder, &element, slot, json->at) : NULL;
        if (!end)
            return true;
        json->at = end;
        binder->stack.size += size;
        list->element.index++;
    } while (rc_json_element_quickly(json));
    return false;
}

static void put_elements(rc_binder *binder, rc_json *json, rc_sequence *list)
{
    const rc_slot *slot = list->element.shape->slots;
    bool may_be_clean = takes_clean_values(binder, list, slot);
    while (rc_json_element_quickly(json) &&
           (!may_be_clean || put_clean_elements(binder, json, list))) {
        rc_json_move_to(binder, json, rc_json_position(json));
        rc_frame *element = rc_sequence_next(binder, list);
        put_next_compound(binder, json, element, slot);
        element->dropped |= json->fault != NULL;
        rc_sequence_keep(binder, list, no_name);
    }
}

/* Values ----------------------------------------------------------------------------------- */

static void put_sequence(rc_binder *binder, rc_json *json, rc_frame *frame, const rc_slot *slot,
                         rc_json_kind kind)
{
    rc_sequence sequence;
    if (!rc_sequence_open(binder, &sequence, frame, slot)) {
        rc_json_leave(json, kind);
        return;
    }
    if (kind == RC_JSON_OBJECT)
        put_map(binder, json, &sequence);
    else
        put_elements(binder, json, &sequence);
    rc_sequence_close(binder, &sequence);
}

static void put_verbatim(rc_binder *binder, rc_json *json, rc_frame *frame, const rc_slot *slot,
                         const rc_json_token *token)
{
    size_t base = binder->stack.size;
    rc_json_copy(json, *token, &binder->stack);
    size_t length = binder->stack.size - base;
    binder->stack.size = base;
    if (length > RC_MAX_VALUE)
        rc_bad_value(binder, frame, slot, ROWCAST_CODE_LIMIT, RC_TOO_LONG);
    else if (!json->fault && rc_claim(binder, frame, slot) &&
             !rc_quick_string(
                 binder, frame, slot,
                 rc_arena_text(&binder->segment->arena, binder->stack.data + base, length)))
        rc_out_of_memory(binder);
    rc_trace(binder, frame, slot);
}

static void put_object(rc_binder *binder, rc_json *json, rc_frame *frame, const rc_slot *slot,
                       const rc_json_token *token)
{
    if (slot->kind == ROWCAST_UNION)
        put_union(binder, json, frame, slot);
    else if (RC_UNLIKELY(slot->field->entries[0]) && rc_json_is_entry(json, slot))
        rc_put_json_entry(binder, json, frame, slot);
    else if (slot->kind == ROWCAST_MAP)
        put_sequence(binder, json, frame, slot, token->kind);
    else if (slot->kind != ROWCAST_STRUCT)
        rc_json_refuse(binder, json, frame, slot, token);
    else if (rc_enter_struct(binder, &frame, &slot))
        put_members(binder, json, frame, slot);
    else
        rc_json_skip(json, *token);
}

static void put_array(rc_binder *binder, rc_json *json, rc_frame *frame, const rc_slot *slot,
                      const rc_json_token *token)
{
    if (rc_takes_repeats(slot))
        put_sequence(binder, json, frame, slot, token->kind);
    else if (slot->kind == ROWCAST_FLAGS)
        rc_put_json_flags(binder, json, frame, slot);
    else if (slot->name && slot->field->entries[0])
        rc_put_json_entries(binder, json, frame, slot);
    else
        rc_json_refuse(binder, json, frame, slot, token);
}

static void put_in_value_field(rc_binder *binder, rc_json *json, rc_frame *frame,
                               const rc_slot *slot, const rc_json_token *token)
{
    /* A `@value` can be its own struct again, so that one value would go down for ever. */
    if (slot->boxed && rc_frame_depth(frame) >= RC_MAX_DEPTH) {
        rc_bad_value(binder, frame, slot, ROWCAST_CODE_LIMIT, RC_TOO_DEEP);
    } else if (rc_enter_struct(binder, &frame, &slot)) {
        rc_put_json(binder, json, frame, slot->value, token);
        return;
    }
    rc_json_skip(json, *token);
}

/** Whether JSON's own type rules the scalar out, where the same text in a cell would be read. */
static bool is_wrong_scalar(const rc_binder *binder, const rc_slot *slot, const rc_cell *cell)
{
    bool is_text = cell->form == RC_FORM_JSON_STRING;
    if (slot->field->none && rc_is_none(slot->field, cell, 0))
        return false;
    if (slot->kind == ROWCAST_STRUCT)
        return !is_text || slot == binder->table->shape->slots;
    return cell->form == RC_FORM_BOOLEAN && rc_key_type(slot->type)->kind == ROWCAST_STRING;
}

void rc_put_json(rc_binder *binder, rc_json *json, rc_frame *frame, const rc_slot *slot,
                 const rc_json_token *token)
{
    if (token->kind <= RC_JSON_NULL)
        return;
    rc_json_move_to(binder, json, token->position);
    if (slot->kind == ROWCAST_JSON) {
        put_verbatim(binder, json, frame, slot, token);
        return;
    }
    if (token->kind == RC_JSON_OBJECT) {
        put_object(binder, json, frame, slot, token);
        return;
    }
    rc_cell cell = rc_json_cell(token);
    /* Empty text makes a field missing, but a record cannot be. */
    bool is_there = token->text.length || slot == binder->table->shape->slots;
    bool has_value_field = slot->kind == ROWCAST_STRUCT && rc_slot_fields(slot)->value &&
                           !slot->field->entries[0] && is_there &&
                           !(slot->field->none && rc_is_none(slot->field, &cell, 0));
    if (has_value_field)
        put_in_value_field(binder, json, frame, slot, token);
    else if (token->kind == RC_JSON_ARRAY)
        put_array(binder, json, frame, slot, token);
    else if (is_there && is_wrong_scalar(binder, slot, &cell))
        rc_json_refuse(binder, json, frame, slot, token);
    else
        rc_put(binder, frame, slot, &cell);
}

void rc_put_json_next(rc_binder *binder, rc_json *json, rc_frame *frame, const rc_slot *slot)
{
    put_next_compound(binder, json, frame, slot);
}

void rc_put_json_text(rc_binder *binder, rc_frame *frame, const rc_slot *slot, rc_text text)
{
    rc_json json;
    rc_json_open_text(&json, text, &binder->scratch);
    /* What lies around the cell counts towards the limit too. */
    json.depth = (uint32_t)RC_MIN(rc_frame_depth(frame), RC_MAX_DEPTH);
    put_next_slowly(binder, &json, frame, slot);
    if (rc_json_finish(&json))
        return;
    if (json.out_of_memory)
        rc_out_of_memory(binder);
    else
        rc_bad_value(
            binder, frame, slot, json.fault_code, "%s is not valid JSON: %s%s", rc_quote(text).text,
            json.fault,
            slot->kind == ROWCAST_JSON ? "" : "; if it is not meant to be, give the field a @sep");
}
