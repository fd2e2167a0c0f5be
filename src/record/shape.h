/*
 * Types as the binder sees them.
 *
 * A frame is one piece of memory that is filled as a whole: a record, a list's element, a map's
 * entry, or a box (the struct behind an optional or a union). Its shape lists a slot for every
 * value in it, with the fields of nested structs spread out, so that each value has a fixed offset
 * and one bit that says whether the data gave it.
 */
#ifndef RC_RECORD_SHAPE_H
#define RC_RECORD_SHAPE_H

#include "base/report.h"
#include "record/value.h"
#include "schema/names.h"

typedef struct rc_shape rc_shape;
typedef struct rc_pattern rc_pattern;

/** How a clean value is stored without entering the forgiving rules. */
typedef enum rc_quick {
    RC_QUICK_NONE,
    RC_QUICK_INTEGER,
    RC_QUICK_STRING,
    RC_QUICK_F32,
    RC_QUICK_F64,
    RC_QUICK_BOOL,
    RC_QUICK_ENUM,
    RC_QUICK_DATETIME
} rc_quick;

/** Reasons to visit a slot once it has been read. */
typedef enum rc_concern {
    RC_REFS,
    RC_CHECKS,
    RC_BOXES, /**< This one does not look into lists. */
    RC_FROM,  /**< Nor does this one, and not into boxes either. */
    RC_CONCERN_COUNT
} rc_concern;

typedef struct rc_slot {
    uint32_t offset; /**< Of the value in its frame, inside any optional. */
    uint32_t index;  /**< Its position in its shape, and among the given bits. */
    uint32_t word;   /**< Which uint32_t holds that bit. */
    uint32_t bit;    /**< Its mask there. */
    uint8_t kind;    /**< Of `type`. */
    uint8_t quick;
    uint8_t width;      /**< The size of a quick value. */
    bool indirect;      /**< A quick value goes into a stand-in, or behind a `present` flag. */
    bool optional;      /**< The slot's own type is `type?`. */
    bool boxed;         /**< An optional struct. */
    bool has_exact_tag; /**< Union: a member has a field whose name is loosely that of the tag. */
    uint8_t level;      /**< How many of `field`'s separators lie outside it. */
    uint8_t concerns;   /**< A bit for each that applies to the slot itself. */
    int64_t lowest;     /**< The bounds of a quick integer. */
    int64_t highest;
    uint32_t start; /**< Where its own type starts, which is at the `present` flag if it has one. */
    uint32_t struct_id;  /**< Its position among the plan's slots that have children. */
    uint32_t key_offset; /**< Ref: of the key in its target. */

    const rowcast_type *type;   /**< Without `?`. */
    const rowcast_type *whole;  /**< With it. */
    const rowcast_field *field; /**< Whose attributes apply: an element has its list's. */
    const char *name;           /**< NULL unless it is a field of a struct. */
    const rc_names *names;      /**< Of a struct, union, flags or enum, or of a ref's enum key. */
    const struct rc_slot *parent;
    const struct rc_slot *children; /**< A struct that is not boxed: one for each field. */
    const struct rc_slot *value;    /**< The child with `@value`, or NULL. */
    const rc_shape *inner;          /**< Of an element, entry or box. */
    const rc_shape **cases;         /**< Union: of each member's box. */
    rowcast_key range[2];
    const rc_pattern *pattern;
} rc_slot;

typedef struct rc_slots {
    const rc_slot **items;
    size_t count;
} rc_slots;

/** Positions among the slots of a map's entry. */
enum { RC_KEY_SLOT = 1, RC_VALUE_SLOT = 2 };

struct rc_shape {
    rc_slot *slots; /**< The first is the whole frame. */
    size_t count;
    size_t size;           /**< Of the frame's data. */
    size_t words;          /**< How many uint32_t the given bits take. */
    size_t given_offset;   /**< Where they lie in a box, after the data. */
    const char *blank;     /**< The data of a frame that has been given nothing: the defaults. */
    uint32_t *required[2]; /**< The slots that must be given; [1] under `@sparse`. */
    rc_slots visits[RC_CONCERN_COUNT]; /**< The slots that a concern applies to, or lies below. */
};

typedef struct rc_frame {
    char *data;
    uint32_t *given; /**< NULL in a finished list. */
    const rc_shape *shape;
    const struct rc_frame *parent;
    const rc_slot *via; /**< The slot of `parent` that holds it. */
    size_t index;       /**< In a list. */

    /* While it is being read: */
    struct rc_opening *openings; /**< The lists and boxes in it that can still be added to. */
    rc_position position;
    bool dropped; /**< `@none` leaves it out of its list. */
} rc_frame;

/** A string slot that is not given and points to this had empty text, so it is not missing. */
extern const char rc_empty_text[];

static inline bool rc_bit_is_set(const uint32_t *bits, size_t index)
{
    return bits[index / 32] >> index % 32 & 1;
}

static inline void rc_bit_set(uint32_t *bits, size_t index)
{
    bits[index / 32] |= (uint32_t)1 << index % 32;
}

static inline void rc_bit_clear(uint32_t *bits, size_t index)
{
    bits[index / 32] &= ~((uint32_t)1 << index % 32);
}

static inline bool rc_is_given(const rc_frame *frame, const rc_slot *slot)
{
    return frame->given[slot->word] & slot->bit;
}

/** Sets only the slot's bit. */
static inline void rc_mark_given(const rc_frame *frame, const rc_slot *slot)
{
    frame->given[slot->word] |= slot->bit;
}

static inline void *rc_slot_value(const rc_frame *frame, const rc_slot *slot)
{
    return frame->data + slot->offset;
}

static inline bool rc_slot_is_sequence(const rc_slot *slot)
{
    return slot->kind >= ROWCAST_LIST;
}

/** Marks a slot as given, and as present if it has a flag for that. */
static inline void rc_slot_give(const rc_frame *frame, const rc_slot *slot)
{
    rc_mark_given(frame, slot);
    if (slot->start != slot->offset)
        frame->data[slot->start] = true;
}

static inline bool rc_slot_is_absent(const rc_frame *frame, const rc_slot *slot)
{
    return slot->optional && !rc_optional_value(slot->whole, frame->data + slot->start);
}

/** In a record with a fault: whether this could be what an unreadable value left behind. */
static inline bool rc_slot_may_be_lost(const rc_frame *frame, const rc_slot *slot)
{
    return rc_slot_is_sequence(slot) ||
           memcmp(frame->data + slot->start, frame->shape->blank + slot->start,
                  slot->whole->size) == 0;
}

/** The slot whose children are the fields of a struct, whether that is boxed or not. */
static inline const rc_slot *rc_slot_fields(const rc_slot *slot)
{
    return slot->boxed ? slot->inner->slots : slot;
}

/** Whether a name in data is the tag of the union `slot`. */
static inline bool rc_is_tag(const rc_slot *slot, rc_text name)
{
    return rc_is_named(name, slot->type->tag, slot->has_exact_tag);
}

/** How many frames lie around this one. */
static inline size_t rc_frame_depth(const rc_frame *frame)
{
    size_t depth = 0;
    while ((frame = frame->parent))
        depth++;
    return depth;
}

/** The bytes of a box: its data, and then its given bits. */
static inline size_t rc_box_size(const rc_shape *shape)
{
    return shape->given_offset + shape->words * sizeof(uint32_t);
}

/** Makes `frame` the one of the box at `data`. Returning it instead would stall the processor. */
static inline void rc_box_frame(rc_frame *frame, const rc_shape *shape, char *data)
{
    memset(frame, 0, sizeof *frame);
    frame->data = data;
    frame->given = (uint32_t *)(data + shape->given_offset);
    frame->shape = shape;
}

/** Makes a slot as it was before anything was given. */
void rc_slot_reset(const rc_frame *frame, const rc_slot *slot);

/** Whether any slot of the frame but the first was given. */
bool rc_frame_has_values(const rc_frame *frame);

/** The box behind an optional struct or a union. False if there is none. */
bool rc_frame_box(const rc_frame *frame, const rc_slot *slot, rc_frame *box);

/** Appends a slot's path from its record, such as `drops[2].item`. */
void rc_path_write(rc_buffer *into, const rc_frame *frame, const rc_slot *slot);

typedef void rc_visit_fn(void *context, const rc_frame *frame, const rc_slot *slot);

/** Visits each slot at any depth that `concern` applies to; a list after its elements. */
void rc_walk(const rc_frame *frame, rc_concern concern, rc_visit_fn *visit, void *context);

/** Visits each required slot that has no value, in the frame and its boxes. */
void rc_walk_missing(const rc_frame *frame, bool sparse, rc_visit_fn *visit, void *context);

/**
 * After a slot's bytes were copied, copies into `arena` what merging or linking could change behind
 * its pointers: boxes, and lists that hold refs. Text is shared. False if memory runs out.
 */
bool rc_slot_detach(rc_arena *arena, const rc_frame *frame, const rc_slot *slot);

#endif
