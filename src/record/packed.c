/* Reading clean packed text in one pass. */
#include "record/packed.h"

#include "record/cell_quick.h"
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

/** The separator at a level, if it is one character. Else 0. */
static char simple_separator(const rc_slot *slot, size_t level)
{
    rc_text separator = rc_separator_at(slot->field->separators, level);
    return (char)(separator.length == 1 ? separator.data[0] : 0);
}

bool rc_packing_plan(rc_packing *packing, const rc_slot *slot, bool sparse)
{
    bool is_sequence = rc_slot_is_sequence(slot);
    const rc_slot *unit = is_sequence ? slot->inner->slots : rc_slot_fields(slot);
    *packing = (rc_packing){.slot = slot,
                            .leaves = unit->children ? unit->children : unit,
                            .leaf_count = unit->children ? unit->type->field_count : 1,
                            .least = 1,
                            .between_leaves = simple_separator(slot, is_sequence && unit->children),
                            .between_elements = simple_separator(slot, 0),
                            .has_defaults = !slot->field->separators};
    bool has_numbers = unit->quick == RC_QUICK_INTEGER || rc_has_quick_real(unit);
    packing->minds_zeros = packing->has_defaults && slot->kind == ROWCAST_LIST && has_numbers;
    packing->marks[0] = rc_vector_splat(packing->between_leaves);
    packing->marks[1] = rc_vector_splat(packing->between_elements);
    if (is_sequence ? slot->inner->visits[RC_FROM].count > 0 : !unit->children)
        return false;
    if (is_sequence && unit->children && packing->between_leaves == packing->between_elements)
        return false;
    for (size_t i = 0; i < packing->leaf_count; i++) {
        const rc_slot *leaf = &packing->leaves[i];
        if (!leaf->quick)
            return false;
        if (is_sequence && rc_bit_is_set(slot->inner->required[sparse], leaf->index))
            packing->least = i + 1;
    }
    return packing->leaf_count && packing->leaf_count < 32 - packing->leaves->index % 32 &&
           packing->between_leaves && packing->between_elements && !slot->field->none &&
           !unit->value && !unit->type->omitted_count;
}

/** A text that is being cut at both separators. */
typedef struct cutter {
    const char *start; /**< Of the next part. */
    const char *stop;  /**< Where the last part ended. */
    const char *end;
    const char *block; /**< The 64 bytes that `marks` has a bit for each of. */
    uint64_t marks;    /**< The separators that are yet to come, and the end. */
} cutter;

RC_ALWAYS_INLINE uint64_t marks_in(const rc_packing *packing, const char *block, const char *end)
{
    size_t length = (size_t)(end - block);
    uint64_t marks = 0;
    for (size_t at = 0; at < RC_MIN(length, 64); at += 2 * (size_t)RC_VECTOR_SIZE) {
        for (size_t half = at; half <= at + RC_VECTOR_SIZE; half += RC_VECTOR_SIZE) {
            rc_vector bytes = rc_vector_load(block + half);
            rc_vector found = rc_vector_or(rc_vector_equal(bytes, packing->marks[0]),
                                           rc_vector_equal(bytes, packing->marks[1]));
            marks |= (uint64_t)rc_vector_mask(found) << half;
        }
    }
    /* No mark past the end is ever reached. */
    return length < 64 ? marks | (uint64_t)1 << length : marks;
}

RC_ALWAYS_INLINE rc_text cut(const rc_packing *packing, cutter *text)
{
    while (RC_UNLIKELY(!text->marks)) {
        text->block += 64;
        text->marks = marks_in(packing, text->block, text->end);
    }
    const char *start = text->start;
    text->stop = text->block + __builtin_ctzll(text->marks);
    text->marks &= text->marks - 1;
    text->start = text->stop + 1;
    return (rc_text){start, (size_t)(text->stop - start)};
}

static RC_NEVER_INLINE bool put_trimmed(rc_binder *binder, const rc_frame *frame,
                                        const rc_slot *leaf, rc_text part)
{
    /* No-break spaces are a string, but may be all of a list or struct, which is then missing. */
    return rc_text_trim_blanks(part).length &&
           rc_quick_padded(binder, frame, leaf, rc_text_trim(part));
}

RC_ALWAYS_INLINE bool put_leaf(rc_binder *binder, const rc_frame *frame, const rc_slot *leaf,
                               rc_text part)
{
    /* Any other type fails by itself on a space. */
    bool is_bare = part.length &&
                   (leaf->quick != RC_QUICK_STRING || (!rc_may_begin_blank(part.data[0]) &&
                                                       !rc_is_space(part.data[part.length - 1])));
    return (is_bare && rc_quick_padded(binder, frame, leaf, part)) ||
           put_trimmed(binder, frame, leaf, part);
}

/** Stores as many leaves as follow each other. Returns how many, or 0 if one is not clean. */
RC_ALWAYS_INLINE size_t put_leaves(rc_binder *binder, const rc_frame *frame,
                                   const rc_packing *packing, cutter *text)
{
    const rc_slot *leaf = packing->leaves;
    for (size_t count = 1; put_leaf(binder, frame, leaf++, cut(packing, text)); count++)
        if (count == packing->leaf_count || *text->stop != packing->between_leaves ||
            text->stop == text->end)
            return count;
    return 0;
}

static bool put_struct(rc_binder *binder, rc_frame *owner, const rc_packing *packing, cutter text)
{
    const rc_frame *frame =
        packing->slot->boxed ? rc_box(binder, owner, packing->slot, true) : owner;
    if (!frame)
        return false;
    /* The leaves' bits lie side by side, in one word. */
    uint32_t given = frame->given[packing->leaves->word] >> packing->leaves->index % 32;
    if (given & ((1U << packing->leaf_count) - 1))
        return false;
    if (!put_leaves(binder, frame, packing, &text) || text.stop != text.end) {
        rc_withdraw(owner, packing->slot);
        return false;
    }
    rc_slot_give(frame, packing->leaves->parent);
    return true;
}

/** Builds the elements on the binder's stack. Returns how many there are, or 0. */
RC_ALWAYS_INLINE size_t stack_elements(rc_binder *binder, const rc_packing *packing, cutter text,
                                       bool is_scalar)
{
    const rc_shape *shape = packing->slot->inner;
    uint32_t given = 0;
    rc_frame element = {.given = &given};
    for (size_t count = 1;; count++) {
        element.data = rc_buffer_extend(&binder->stack, shape->size);
        if (!element.data)
            return rc_out_of_memory(binder);
        if (packing->minds_zeros &&
            RC_UNLIKELY((text.start[0] == '0') & rc_is_digit(text.start[1])))
            return 0;
        if (is_scalar) {
            if (!put_leaf(binder, &element, shape->slots, cut(packing, &text)))
                return 0;
        } else {
            memcpy(element.data, shape->blank, shape->size);
            if (put_leaves(binder, &element, packing, &text) < packing->least ||
                (*text.stop != packing->between_elements && text.stop != text.end))
                return 0;
        }
        /* A trailing separator is ignored. */
        if (text.end - text.stop <= 1)
            return count;
    }
}

/** Whether text may be JSON, or a number such as `0,75`. */
static bool needs_a_closer_look(const rc_packing *packing, rc_text text)
{
    if (text.data[0] == '[' || text.data[0] == '{' || rc_is_space(text.data[0]))
        return true;
    if (!packing->minds_zeros || !rc_has_quick_real(packing->leaves))
        return false;
    return (rc_text_skip(&text, "0,") || rc_text_skip(&text, "-0,")) &&
           !memchr(text.data, ',', text.length);
}

bool rc_put_packed_quickly(rc_binder *binder, rc_frame *frame, const rc_packing *packing,
                           rc_text text)
{
    const rc_slot *slot = packing->slot;
    const char *end = text.data + text.length;
    cutter parts = {text.data, NULL, end, text.data, marks_in(packing, text.data, end)};
    if (rc_is_given(frame, slot) || (packing->has_defaults && needs_a_closer_look(packing, text)))
        return false;
    if (slot->kind == ROWCAST_STRUCT)
        return put_struct(binder, frame, packing, parts);
    size_t count = slot->inner->count == 1 && !slot->inner->slots->optional
                       ? stack_elements(binder, packing, parts, true)
                       : stack_elements(binder, packing, parts, false);
    if (!count) {
        binder->stack.size = 0;
        return false;
    }
    rc_slot_give(frame, slot);
    rc_store_elements(binder, frame, slot, 0, count);
    return true;
}
