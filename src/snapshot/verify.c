/*
 * Verifying the elements of pools, and moving their pointers on the way.
 *
 * The work goes one site at a time over elements that are in the cache, so that each loop is short
 * and has no branch that depends on the data.
 */
#include <stdatomic.h>
#include <stdlib.h>

#include "base/platform.h"
#include "base/workers.h"
#include "snapshot/pools.h"

/** How many of a union's members one pass over its elements checks. */
#define MEMBERS_PER_PASS 256

typedef struct verifier {
    const rc_verification *job;
    atomic_int status;
    pthread_mutex_t lock;
    rc_buffer claims; /**< What the pieces of pools have pointed to. */
} verifier;

/** One site in some consecutive elements. It is passed by value, so that it stays in registers. */
typedef struct column {
    char *at;
    char *end;
    size_t stride;
    size_t width; /**< Of a pointer. */
    uint64_t shift;
} column;

/** Lists and boxes must take a pool's elements in order, so that no two share one. */
typedef struct claim {
    uint64_t start;
    uint64_t end;
    bool made;
} claim;

/** A pool as a site's pointers see it. One that is not there has no elements. */
typedef struct target {
    uint64_t start;
    uint64_t count;
    uint64_t stride;
    claim taken;
} target;

/** The work on one site. */
typedef struct pass {
    const rc_site *site;
    target *targets; /**< For `count` of the site's pools from `first`, or for a ref's table. */
    size_t first;
    size_t count;
    size_t present;
    size_t matched; /**< Unions that hold a member of this pass, with a pointer in its turn. */
} pass;

RC_ALWAYS_INLINE uint64_t load(column c, const char *at)
{
    return c.width == 8 ? rc_dict_load(at, 8) : rc_dict_load(at, 4);
}

/** Only pointers of this machine's width are ever moved. */
RC_ALWAYS_INLINE void move(column c, char *at, uint64_t pointer)
{
    uintptr_t moved = (uintptr_t)((pointer + c.shift) & (0 - (uint64_t)(pointer != 0)));
    if (c.shift)
        memcpy(at, &moved, sizeof moved);
}

static bool check_text(column c, target text, bool nullable)
{
    bool bad = false;
    for (; c.at < c.end; c.at += c.stride) {
        uint64_t pointer = load(c, c.at);
        bad |= (pointer - text.start >= text.count) & !(nullable & !pointer);
        move(c, c.at, pointer);
    }
    return !bad;
}

/** A multiple of the stride, times its inverse, is the quotient; all else comes out larger. */
static bool check_refs(column c, target rows, bool nullable)
{
    unsigned twos = (unsigned)__builtin_ctzll(rows.stride);
    uint64_t odd = rows.stride >> twos;
    uint64_t inverse = odd;
    while (inverse * odd != 1)
        inverse *= 2 - odd * inverse;
    bool bad = false;
    for (; c.at < c.end; c.at += c.stride) {
        uint64_t pointer = load(c, c.at);
        uint64_t product = (pointer - rows.start) * inverse;
        uint64_t row = product >> twos | product << (64 - twos) % 64;
        bad |= (row >= rows.count) & !(nullable & !pointer);
        move(c, c.at, pointer);
    }
    return !bad;
}

static bool check_owned(column c, target pool, bool is_list, claim *taken)
{
    for (const char *at = c.at; !taken->made && at < c.end; at += c.stride)
        *taken = (claim){load(c, at), load(c, at), load(c, at) != 0};
    uint64_t next = taken->end;
    bool bad = false;
    for (; c.at < c.end; c.at += c.stride) {
        uint64_t pointer = load(c, c.at);
        uint64_t count = is_list ? load(c, c.at + c.width) : pointer != 0;
        bad |= (pointer != (next & (0 - (uint64_t)(count != 0)))) | (count > pool.count) |
               (!pointer & (count != 0));
        next += count * pool.stride;
        move(c, c.at, pointer);
    }
    taken->end = next;
    return !bad;
}

/** Returns how many it has matched. */
static size_t check_unions(column c, target *members, size_t first, size_t count)
{
    size_t matched = 0;
    for (; c.at < c.end; c.at += c.stride) {
        uint64_t position = rc_word_load(c.at, sizeof(int32_t)) - first;
        if (position >= count || !members[position].count)
            continue;
        claim *taken = &members[position].taken;
        uint64_t pointer = load(c, c.at + c.width);
        if (!taken->made)
            *taken = (claim){pointer, pointer, true};
        matched += pointer == taken->end;
        taken->end += members[position].stride;
        move(c, c.at + c.width, pointer);
    }
    return matched;
}

RC_ALWAYS_INLINE bool check_range(column c, const rc_site *site, size_t size)
{
    uint64_t lowest = site->lowest;
    uint64_t highest = 0;
    for (; c.at < c.end; c.at += c.stride) {
        uint64_t value = (rc_word_load(c.at, size) - lowest) & UINT64_MAX >> (64 - 8 * size);
        highest = RC_MAX(highest, value);
    }
    return highest <= site->allowed;
}

static bool check_members(column c, const rc_site *site)
{
    for (; c.at < c.end; c.at += c.stride)
        if (!rc_enum_member(site->type, rc_stored_integer(site->type, c.at)))
            return false;
    return true;
}

static bool check_flags(column c, const rc_site *site)
{
    uint64_t bits = 0;
    for (; c.at < c.end; c.at += c.stride)
        bits |= rc_word_load(c.at, site->size);
    return !(bits & ~site->allowed);
}

static bool check_present(pass *self, column c)
{
    const rc_site *site = self->site;
    target *to = self->targets;
    switch (site->kind) {
    case RC_SITE_TEXT: return check_text(c, *to, site->nullable);
    case RC_SITE_LIST: return check_owned(c, *to, true, &to->taken);
    case RC_SITE_BOX: return check_owned(c, *to, false, &to->taken);
    case RC_SITE_REF: return check_refs(c, *to, site->nullable);
    case RC_SITE_MEMBER: return check_members(c, site);
    case RC_SITE_FLAGS: return check_flags(c, site);
    case RC_SITE_UNION: self->matched += check_unions(c, to, self->first, self->count); return true;
    default: /* The usual sizes get loops of their own. */
        return site->size == 1   ? check_range(c, site, 1)
               : site->size == 4 ? check_range(c, site, 4)
                                 : check_range(c, site, site->size);
    }
}

/** Passes the stretches of present values on, and requires the absent ones to be zero. */
static bool check_guarded(pass *self, column c)
{
    static const char zeroes[2 * sizeof(uint64_t)];
    size_t back = self->site->offset - self->site->guard;
    while (c.at < c.end) {
        column stretch = c;
        for (; c.at < c.end && *(c.at - back); c.at += c.stride)
            self->present++;
        stretch.end = c.at;
        if (!check_present(self, stretch))
            return false;
        for (; c.at < c.end && !*(c.at - back); c.at += c.stride)
            if (memcmp(c.at, zeroes, self->site->size) != 0)
                return false;
    }
    return true;
}

/** `c` is the site's first place in each element. */
static bool check_column(pass *self, column c)
{
    const rc_site *site = self->site;
    bool (*check)(pass *, column) = site->guard == RC_UNGUARDED ? check_present : check_guarded;
    if (!site->repeats)
        return check(self, c);
    size_t span = (size_t)(site->repeats - 1) * site->step + 1;
    for (; c.at < c.end; c.at += c.stride)
        if (!check(self, (column){c.at, c.at + span, site->step, c.width, c.shift}))
            return false;
    return true;
}

/** Unless the claim is by all of its pool's parent, it is kept to be compared with the others. */
static bool check_claim(verifier *self, const target *pool, bool is_by_all)
{
    claim taken = pool->taken;
    if (taken.start < pool->start || taken.end <= taken.start ||
        taken.end - pool->start > pool->count * pool->stride ||
        (taken.start - pool->start) % pool->stride)
        return false;
    if (!is_by_all) {
        pthread_mutex_lock(&self->lock);
        rc_buffer_append(&self->claims, &taken, sizeof taken);
        pthread_mutex_unlock(&self->lock);
    }
    return true;
}

static target target_of(const rc_verification *job, const rc_pool *pool)
{
    if (!pool || !pool->count)
        return (target){.stride = 1};
    return (target){job->address + pool->offset, pool->count, pool->stride, {0}};
}

/** Verifies a site in `count` elements from `at` on. It moves `*child` past the site's pools. */
static bool check_site(verifier *self, const rc_pool *pool, char *at, size_t count,
                       const rc_site *site, size_t *child)
{
    const rc_verification *job = self->job;
    column c = {at + site->offset, at + site->offset + (count - 1) * pool->stride + 1, pool->stride,
                job->pools->finder.model.pointer_size, job->shift};
    target targets[MEMBERS_PER_PASS];
    pass work = {.site = site, .targets = targets};
    if (site->kind == RC_SITE_REF)
        targets[0] = target_of(job, &job->pools->items[site->type->table]);
    do {
        work.count = RC_MIN(rc_site_pools(site) - work.first, MEMBERS_PER_PASS);
        for (size_t i = 0; i < work.count; i++) {
            bool is_there = *child < pool->child_count &&
                            pool->children[*child].site == site->number + work.first + i;
            targets[i] = target_of(job, is_there ? &pool->children[(*child)++] : NULL);
        }
        work.present = site->guard == RC_UNGUARDED ? count : 0;
        if (!check_column(&work, c))
            return false;
        for (size_t i = 0; i < work.count; i++)
            if (targets[i].taken.made && !check_claim(self, &targets[i], count == pool->count))
                return false;
        work.first += work.count;
    } while (*child < pool->child_count &&
             pool->children[*child].site - site->number < rc_site_pools(site));
    return site->kind != RC_SITE_UNION || work.matched == work.present;
}

/** Verifies a pool's elements from `first` up to `past`. */
static bool check_elements(verifier *self, const rc_pool *pool, size_t first, size_t past)
{
    char *at = self->job->bytes + pool->offset + first * pool->stride;
    if (pool->is_text)
        return past < pool->count || self->job->bytes[rc_pool_end(pool) - 1] == '\0';
    size_t child = 0;
    for (size_t i = 0; i < pool->sites->count; i++)
        if (!check_site(self, pool, at, past - first, &pool->sites->items[i], &child))
            return false;
    return true;
}

/** How many of a pool's elements start before this offset in the file. */
static size_t started_before(const rc_pool *pool, size_t offset)
{
    return offset > pool->offset
               ? RC_MIN(pool->count, (offset - pool->offset - 1) / pool->stride + 1)
               : 0;
}

/**
 * Verifies the elements that lie wholly in one block, and reads no other bytes; or else the one
 * that starts in it and is `crossing` into the next.
 */
static bool check_block(verifier *self, size_t block, bool crossing)
{
    const rc_pools *pools = self->job->pools;
    size_t start = block * RC_SNAPSHOT_BLOCK;
    size_t end = start + RC_SNAPSHOT_BLOCK;
    size_t low = 0;
    for (size_t high = pools->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (rc_pool_end(&pools->items[middle]) <= start)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < pools->count && pools->items[low].offset < end; low++) {
        const rc_pool *pool = &pools->items[low];
        if (!pool->count)
            continue;
        size_t whole = RC_MIN(pool->count, (end - pool->offset) / pool->stride);
        size_t first = RC_MAX(started_before(pool, start), crossing ? whole : 0);
        size_t past = crossing ? started_before(pool, end) : whole;
        if (first < past && !check_elements(self, pool, first, past))
            return false;
    }
    return true;
}

/** A task is one huge page, so that no two threads wait to have the same one cleared. */
static void check_page(void *context, size_t page)
{
    verifier *self = context;
    const rc_verification *job = self->job;
    size_t end = RC_MIN(job->size, (page + 1) * RC_OS_PAGES);
    for (size_t at = page * RC_OS_PAGES; at < end && atomic_load(&self->status) == ROWCAST_OK;
         at += RC_SNAPSHOT_BLOCK) {
        size_t block = at / RC_SNAPSHOT_BLOCK;
        rowcast_status status = job->fetch ? job->fetch(job->context, block) : ROWCAST_OK;
        if (status != ROWCAST_OK || !check_block(self, block, false))
            atomic_store(&self->status, status != ROWCAST_OK ? (int)status : ROWCAST_ERROR_DATA);
    }
}

static int compare_claims(const void *left, const void *right)
{
    const claim *a = left;
    const claim *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

/** Verifies what no block holds by itself. */
static bool check_rest(verifier *self)
{
    for (size_t block = 0; (block + 1) * RC_SNAPSHOT_BLOCK < self->job->size; block++)
        if (!check_block(self, block, true))
            return false;
    claim *claims = (claim *)self->claims.data;
    size_t count = self->claims.size / sizeof *claims;
    if (count)
        qsort(claims, count, sizeof *claims, compare_claims);
    for (size_t i = 1; i < count; i++)
        if (claims[i].start < claims[i - 1].end)
            return false;
    return true;
}

rowcast_status rc_pools_verify(const rc_verification *job)
{
    verifier self = {.job = job, .claims.heap = job->pools->finder.arena.heap};
    size_t pages = (job->size - 1) / RC_OS_PAGES + 1;
    pthread_mutex_init(&self.lock, NULL);
    rc_parallel(pages > 2 ? job->threads : 1, pages, check_page, &self);
    rowcast_status status = (rowcast_status)atomic_load(&self.status);
    if (status == ROWCAST_OK && !check_rest(&self))
        status = ROWCAST_ERROR_DATA;
    if (status == ROWCAST_OK && self.claims.failed)
        status = ROWCAST_ERROR_MEMORY;
    pthread_mutex_destroy(&self.lock);
    rc_buffer_free(&self.claims);
    return status;
}
