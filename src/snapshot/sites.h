/* The sites of a type: each place in its bytes that holds a pointer, or that not all bits fit. */
#ifndef RC_SNAPSHOT_SITES_H
#define RC_SNAPSHOT_SITES_H

#include "base/dict.h"
#include "record/value.h"
#include "schema/compiled.h"

typedef enum rc_site_kind {
    /* These point into pools of their own. */
    RC_SITE_TEXT,
    RC_SITE_LIST,
    RC_SITE_BOX,
    RC_SITE_UNION, /**< A pool for each member. */

    RC_SITE_REF,
    RC_SITE_RANGE, /**< A bool, or an enum with no gaps. */
    RC_SITE_MEMBER,
    RC_SITE_FLAGS
} rc_site_kind;

#define RC_UNGUARDED UINT32_MAX

typedef struct rc_site {
    rc_site_kind kind;
    bool nullable;
    uint32_t offset;
    uint32_t size;
    uint32_t guard;   /**< The nearest `present` flag. Where it is false, the site is 0. */
    uint32_t repeats; /**< Unless this is 0, it stands for so many sites, `step` bytes apart. */
    uint32_t step;
    uint64_t number;          /**< Of its first pool, among those of the type. */
    const rowcast_type *type; /**< Without `?`. */
    uint64_t lowest;          /**< Of a range. */
    uint64_t allowed;         /**< How far a range goes above `lowest`, or the bits of flags. */
} rc_site;

typedef struct rc_sites {
    const rc_site *items;
    size_t count;
} rc_sites;

/** Start from `{.model = model, .arena.heap = heap}`, and end by freeing the arena. */
typedef struct rc_site_finder {
    rc_data_model model;
    rc_arena arena;
    rc_dict found;
} rc_site_finder;

/** In the order of their offsets. NULL if memory runs out. */
const rc_sites *rc_sites_of(rc_site_finder *finder, const rowcast_type *type);

/** How many pools a site has numbers for. */
static inline size_t rc_site_pools(const rc_site *site)
{
    return site->kind == RC_SITE_UNION ? site->type->member_count : site->kind < RC_SITE_UNION;
}

/** The type of the elements in one of a site's pools. Text is bytes. */
const rowcast_type *rc_site_target(const rc_site *site, size_t pool);

/** A type's size under `model`, which its schema was laid out for. */
static inline size_t rc_size_in(rc_data_model model, const rowcast_type *type)
{
    bool is_text = type->kind == ROWCAST_STRING || type->kind == ROWCAST_JSON;
    return is_text ? model.pointer_size : type->size;
}

/** A number of 1, 2, 4 or 8 bytes, without sign, at any address. */
RC_ALWAYS_INLINE uint64_t rc_word_load(const char *at, size_t size)
{
    if (size == 8)
        return rc_dict_load(at, 8);
    if (size == 1)
        return rc_dict_load(at, 1);
    return size == 4 ? rc_dict_load(at, 4) : rc_dict_load(at, 2);
}

/** rc_integer_load, for a value that may be aligned as another platform would have it. */
static inline int64_t rc_stored_integer(const rowcast_type *type, const char *at)
{
    return type->size == 8 ? (int64_t)rc_word_load(at, 8)
                           : rc_integer_load(rc_storage_kind(type), at);
}

#endif
