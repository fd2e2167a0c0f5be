/*
 * The memory of one inference.
 *
 * Inference is a chain of small allocations that ends in one text, so running out of memory ends
 * the command there and then, before anything is printed. No function here returns NULL for that.
 */
#ifndef RC_INFER_STORE_H
#define RC_INFER_STORE_H

#include "base/listing.h"

#define RC_LIST(type)                                                                              \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count;                                                                              \
    }

typedef RC_LIST(rc_text) rc_texts;

/** Owns all data and all that is inferred from it. */
typedef struct rc_store {
    rc_arena arena;
    rc_listings listings;
    rc_buffer tape; /**< The data that are being recorded. */
    RC_LIST(rc_buffer) finished_tapes;

    /* The names in the data, for members.c. */
    RC_LIST(struct rc_known_name *) names;
    rc_dict names_by_text[2]; /**< Of attributes in the second. */
    size_t pass;
} rc_store;

void rc_store_free(rc_store *store);

_Noreturn void rc_end_for_lack_of_memory(void);

static inline void rc_require_memory(bool was_enough)
{
    if (!was_enough)
        rc_end_for_lack_of_memory();
}

static inline void *rc_needed(void *made)
{
    rc_require_memory(made);
    return made;
}

#define RC_MAKE(store, type, count) ((type *)rc_needed(RC_NEW(&(store)->arena, type, count)))
#define RC_PRINT(store, ...) ((char *)rc_needed(rc_arena_printf(&(store)->arena, __VA_ARGS__)))

/** Adds a cleared item to an RC_LIST that only this has grown, and gives its address. */
#define RC_PUSH(store, list)                                                                       \
    ((list).items = rc_store_grow((store), (list).items, (list).count, sizeof *(list).items),      \
     &(list).items[(list).count++])
void *rc_store_grow(rc_store *store, void *items, size_t count, size_t size);

/** A copy, with a NUL after it. */
static inline rc_text rc_store_text(rc_store *store, rc_text text)
{
    return (rc_text){rc_needed(rc_arena_text(&store->arena, text.data, text.length)), text.length};
}

/** Frees a buffer, and returns a copy of what it held. */
rc_text rc_store_take(rc_store *store, rc_buffer *text);

/** A name's loose form, or the name itself if nothing would be left. */
rc_text rc_store_fold(rc_store *store, rc_text name);

/** The object under `key`, which is made and cleared if there is none yet. */
#define RC_FILED(store, dict, key, type) ((type *)rc_store_filed(store, dict, key, sizeof(type)))
void *rc_store_filed(rc_store *store, rc_dict *dict, rc_text key, size_t size);

/** Adds `key` to a dict that serves as a set. False if it was there already. */
bool rc_store_add(rc_store *store, rc_dict *set, rc_text key);

#endif
