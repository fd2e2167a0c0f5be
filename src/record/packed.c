/* Reading clean packed text in one pass. */
#include "record/packed.h"

#include "record/container.h"

rc_text rc_separator_at(const char *const *given, size_t level)
{
    static const char *const defaults[] = {",", ":", NULL};
    const char *const *list = given ? given : defaults;
    size_t count = 0;
    while (list[count])
        count++;
    if (level < count)
        return rc_text_of(list[level]);
    bool keeps_colon = level == 1 && count && *list[0] && !strchr(list[0], ':');
    return rc_text_of(keeps_colon ? ":" : "");
}

/** The separator at a level, if it is one character that no number has in it. Else 0. */
static char simple_separator(const rc_slot *slot, size_t level)
{
    rc_text separator = rc_separator_at(slot->field->separators, level);
    bool is_simple = separator.length == 1 && strchr(",:;|/#&*=@^_~", separator.data[0]);
    return (char)(is_simple ? separator.data[0] : 0);
}

bool rc_packing_plan(rc_packing *packing, const rc_slot *slot)
{
    bool is_sequence = rc_slot_is_sequence(slot);
    const rc_slot *unit = is_sequence ? slot->inner->slots : slot;
    *packing = (rc_packing){.slot = slot,
                            .leaves = unit->children ? unit->children : unit,
                            .leaf_count = unit->children ? unit->type->field_count : 1,
                            .between_leaves = simple_separator(slot, is_sequence && unit->children),
                            .between_elements = simple_separator(slot, 0),
                            .has_defaults = !slot->field->separators};
    if (is_sequence ? slot->inner->words > 1 || slot->inner->visits[RC_FROM].count
                    : !slot->children)
        return false;
    if (is_sequence && unit->children && packing->between_leaves == packing->between_elements)
        return false;
    for (size_t i = 0; i < packing->leaf_count; i++)
        if (!packing->leaves[i].quick)
            return false;
    return packing->leaf_count && packing->between_leaves && packing->between_elements &&
           !slot->field->none && !unit->value && !unit->type->omitted_count;
}

typedef struct scan {
    const char *end;
    const char *limit;
    char between_leaves;
    char between_elements;
} scan;

/** Stores the scalar at `at`, and returns where it ends, or NULL. */
RC_ALWAYS_INLINE const char *put_leaf(rc_binder *binder, const rc_frame *frame, const rc_slot *leaf,
                                      const char *at, scan text)
{
    const char *end = at;
    int64_t integer;
    double real;
    bool stored;
    if (leaf->quick == RC_QUICK_INTEGER) {
        end = rc_scan_integer(at, text.limit, &integer);
        stored = end && rc_quick_fits(leaf, integer) && rc_quick_integer(binder, frame, leaf, integer);
    } else if (leaf->quick == RC_QUICK_F32 || leaf->quick == RC_QUICK_F64) {
        end = rc_scan_real(at, text.limit, leaf->quick == RC_QUICK_F32, &real);
        stored = end && binder->quick_reals && rc_quick_real(binder, frame, leaf, real);
    } else {
        while (end < text.end && *end != text.between_leaves && *end != text.between_elements)
            end++;
        rc_cell part = rc_cell_of(rc_text_trim((rc_text){at, (size_t)(end - at)}), RC_FORM_TEXT);
        stored = part.length && rc_quick_text(binder, frame, leaf, &part);
    }
    return stored && end <= text.end ? end : NULL;
}

/** Steps over the separator at `at`, and a space after it. */
RC_ALWAYS_INLINE const char *next_part(const char *at, scan text)
{
    return at + 1 + (at + 1 < text.end && at[1] == ' ');
}

/** Stores as many leaves as follow each other, and returns where they end, or NULL. */
RC_ALWAYS_INLINE const char *put_leaves(rc_binder *binder, const rc_frame *frame,
                                        const rc_packing *packing, const char *at, scan text)
{
    const rc_slot *last = packing->leaves + packing->leaf_count - 1;
    for (const rc_slot *leaf = packing->leaves;; leaf++) {
        at = put_leaf(binder, frame, leaf, at, text);
        if (leaf == last || !at || at == text.end || *at != text.between_leaves)
            return at;
        at = next_part(at, text);
    }
}

static bool put_struct(rc_binder *binder, const rc_frame *frame, const rc_packing *packing,
                       const char *at, scan text)
{
    for (size_t i = 0; i < packing->leaf_count; i++)
        if (rc_is_given(frame, &packing->leaves[i]))
            return false;
    if (put_leaves(binder, frame, packing, at, text) != text.end) {
        rc_slot_reset(frame, packing->slot);
        return false;
    }
    rc_slot_give(frame, packing->slot);
    return true;
}

/** Builds the elements on the binder's stack. Returns how many there are, or 0. */
static size_t stack_elements(rc_binder *binder, const rc_packing *packing, const char *at,
                             scan text)
{
    const rc_shape *shape = packing->slot->inner;
    for (size_t count = 1;; count++) {
        uint32_t given = 1;
        rc_frame element;
        element.given = &given;
        element.data = rc_buffer_extend(&binder->stack, shape->size);
        if (!element.data)
            return 0;
        if (shape->count > 1 || shape->slots->optional)
            memcpy(element.data, shape->blank, shape->size);
        at = put_leaves(binder, &element, packing, at, text);
        if (!at || shape->required[binder->sparse][0] & ~given)
            return 0;
        if (at < text.end && *at != text.between_elements)
            return 0;
        at = at < text.end ? next_part(at, text) : at;
        if (at == text.end)
            return count;
    }
}

/** Whether text may be JSON, or a number such as `0,75`. */
static bool needs_a_closer_look(const rc_packing *packing, rc_text text)
{
    if (text.data[0] == '[' || text.data[0] == '{' || rc_is_space(text.data[0]))
        return true;
    if (packing->leaves->quick != RC_QUICK_F32 && packing->leaves->quick != RC_QUICK_F64)
        return false;
    return (rc_text_skip(&text, "0,") || rc_text_skip(&text, "-0,")) &&
           !memchr(text.data, ',', text.length);
}

bool rc_put_packed_quickly(rc_binder *binder, rc_frame *frame, const rc_packing *packing,
                           rc_text text, const char *limit)
{
    const rc_slot *slot = packing->slot;
    scan bounds = {text.data + text.length, limit, packing->between_leaves,
                   packing->between_elements};
    if (rc_is_given(frame, slot) || (packing->has_defaults && needs_a_closer_look(packing, text)))
        return false;
    if (slot->children)
        return put_struct(binder, frame, packing, text.data, bounds);
    rc_sequence sequence = {.owner = frame, .slot = slot, .position = binder->at};
    sequence.element.index = stack_elements(binder, packing, text.data, bounds);
    if (!sequence.element.index) {
        binder->stack.size = 0;
        return false;
    }
    rc_slot_give(frame, slot);
    rc_sequence_close(binder, &sequence);
    return true;
}
