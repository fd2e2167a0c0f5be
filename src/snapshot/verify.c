/*
 * Verifying the elements of pools, and moving their pointers on the way.
 *
 * The work goes one site at a time over elements that are in the cache, so that each loop is short
 * and has no branch that depends on the data.
 */
#include "snapshot/verify.h"

#include <stdlib.h>

/** How many of a union's members one pass over its elements checks. */
#define MEMBERS_PER_PASS 256

/** One site in some consecutive elements. It is passed by value, so that it stays in registers. */
typedef struct column {
    char *at;
    char *end;
    size_t stride;
    size_t width; /**< Of a pointer. */
    uint64_t shift;
} column;

/** A pool as pointers see it. One that is not there has no elements. */
typedef struct target {
    uint64_t start;
    uint64_t count;
    uint64_t stride;
} target;

/** Lists and boxes must take a pool's elements in order, so that no two share one. */
typedef struct claim {
    uint64_t start;
    uint64_t end;
    bool made;
} claim;

/** A pool, and what a site has taken of it. */
typedef struct reach {
    target pool;
    claim taken;
} reach;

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

/** Returns how many unions hold one of `count` members from `first`, with a pointer in its turn. */
static size_t check_unions(column c, reach *members, size_t first, size_t count)
{
    size_t matched = 0;
    for (; c.at < c.end; c.at += c.stride) {
        uint64_t position = rc_word_load(c.at, sizeof(int32_t)) - first;
        if (position >= count || !members[position].pool.count)
            continue;
        claim *taken = &members[position].taken;
        uint64_t pointer = load(c, c.at + c.width);
        if (!taken->made)
            *taken = (claim){pointer, pointer, true};
        matched += pointer == taken->end;
        taken->end += members[position].pool.stride;
        move(c, c.at + c.width, pointer);
    }
    return matched;
}

RC_ALWAYS_INLINE bool check_range_of(column c, const rc_site *site, size_t size)
{
    uint64_t lowest = site->lowest;
    uint64_t highest = 0;
    for (; c.at < c.end; c.at += c.stride) {
        uint64_t value = (rc_word_load(c.at, size) - lowest) & UINT64_MAX >> (64 - 8 * size);
        highest = RC_MAX(highest, value);
    }
    return highest <= site->allowed;
}

static bool check_range(column c, const rc_site *site)
{
    if (site->size == 1)
        return check_range_of(c, site, 1);
    return site->size == 4 ? check_range_of(c, site, 4) : check_range_of(c, site, site->size);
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

/** The work on one site. */
typedef struct pass {
    const rc_site *site;
    reach *reach; /**< A union has one for each of `member_count` members from `first_member`. */
    size_t first_member;
    size_t member_count;
    size_t present;
    size_t matched; /**< Of unions. */
} pass;

static bool check_present(pass *self, column c)
{
    const rc_site *site = self->site;
    reach *to = self->reach;
    switch (site->kind) {
    case RC_SITE_TEXT: return check_text(c, to->pool, site->nullable);
    case RC_SITE_LIST: return check_owned(c, to->pool, true, &to->taken);
    case RC_SITE_BOX: return check_owned(c, to->pool, false, &to->taken);
    case RC_SITE_REF: return check_refs(c, to->pool, site->nullable);
    case RC_SITE_RANGE: return check_range(c, site);
    case RC_SITE_MEMBER: return check_members(c, site);
    case RC_SITE_FLAGS: return check_flags(c, site);
    default:
        self->matched += check_unions(c, to, self->first_member, self->member_count);
        return true;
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

/** Some consecutive elements of a pool. */
typedef struct run {
    rc_verifier *verifier;
    const rc_pool *pool;
    size_t first;
    size_t count;
} run;

static bool keep_claim(const run *self, target pool, claim taken)
{
    if (!taken.made)
        return true;
    if (taken.start < pool.start || taken.end <= taken.start ||
        taken.end - pool.start > pool.count * pool.stride ||
        (taken.start - pool.start) % pool.stride)
        return false;
    if (self->count < self->pool->count) {
        pthread_mutex_lock(&self->verifier->lock);
        rc_buffer_append(&self->verifier->claims, &taken, sizeof taken);
        pthread_mutex_unlock(&self->verifier->lock);
    }
    return true;
}

static reach reach_of(const run *self, const rc_pool *pool)
{
    if (!pool || !pool->count)
        return (reach){.pool.stride = 1};
    return (reach){.pool = {self->verifier->address + pool->offset, pool->count, pool->stride}};
}

static bool check_column(const run *self, pass *work)
{
    const rc_verifier *verifier = self->verifier;
    size_t stride = self->pool->stride;
    char *at = verifier->bytes + self->pool->offset + self->first * stride + work->site->offset;
    column c = {at, at + (self->count - 1) * stride + 1, stride,
                verifier->pools->finder.model.pointer_size, verifier->shift};
    bool guarded = work->site->guard != RC_UNGUARDED;
    work->present = guarded ? 0 : self->count;
    bool (*check)(pass *, column) = guarded ? check_guarded : check_present;
    if (!work->site->repeats)
        return check(work, c);
    size_t step = work->site->step;
    for (; at < c.end; at += stride)
        if (!check(work,
                   (column){at, at + (work->site->repeats - 1) * step + 1, step, c.width, c.shift}))
            return false;
    return true;
}

static bool check_site(const run *self, const rc_site *site, const rc_pool *pool)
{
    reach to = reach_of(self, pool);
    return check_column(self, &(pass){.site = site, .reach = &to}) &&
           keep_claim(self, to.pool, to.taken);
}

/** The pools of its members are the children from `next` up to `end`. */
static bool check_union_site(const run *self, const rc_site *site, size_t next, size_t end)
{
    const rc_pool *children = self->pool->children;
    reach members[MEMBERS_PER_PASS];
    pass work = {.site = site, .reach = members};
    do {
        work.member_count = RC_MIN(site->type->member_count - work.first_member, MEMBERS_PER_PASS);
        for (size_t i = 0; i < work.member_count; i++) {
            bool is_held =
                next < end && children[next].site == site->number + work.first_member + i;
            members[i] = reach_of(self, is_held ? &children[next++] : NULL);
        }
        if (!check_column(self, &work))
            return false;
        for (size_t i = 0; i < work.member_count; i++)
            if (!keep_claim(self, members[i].pool, members[i].taken))
                return false;
        work.first_member += work.member_count;
    } while (next < end);
    return work.matched == work.present;
}

static bool check_run(const run *self)
{
    const rc_pool *pool = self->pool;
    if (pool->is_text)
        return self->first + self->count < pool->count ||
               self->verifier->bytes[rc_pool_end(pool) - 1] == '\0';
    size_t child = 0;
    for (size_t i = 0; i < pool->sites->count; i++) {
        const rc_site *site = &pool->sites->items[i];
        size_t first = child;
        while (child < pool->child_count &&
               pool->children[child].site - site->number < rc_site_pools(site))
            child++;
        const rc_pool *to = child > first ? &pool->children[first] : NULL;
        if (site->kind == RC_SITE_REF)
            to = &self->verifier->pools->items[site->type->table];
        if (site->kind == RC_SITE_UNION ? !check_union_site(self, site, first, child)
                                        : !check_site(self, site, to))
            return false;
    }
    return true;
}

void rc_verifier_start(rc_verifier *verifier, const rc_pools *pools, char *bytes, uint64_t address,
                       uint64_t shift)
{
    *verifier = (rc_verifier){.pools = pools,
                              .address = address,
                              .shift = shift,
                              .claims.heap = pools->finder.arena.heap};
    verifier->bytes = bytes;
    pthread_mutex_init(&verifier->lock, NULL);
}

void rc_verifier_stop(rc_verifier *verifier)
{
    pthread_mutex_destroy(&verifier->lock);
    rc_buffer_free(&verifier->claims);
}

bool rc_verify_block(rc_verifier *verifier, size_t block)
{
    const rc_pools *pools = verifier->pools;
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
        size_t first = pool->offset < start ? (start - pool->offset - 1) / pool->stride + 1 : 0;
        size_t past = RC_MIN(pool->count, (end - pool->offset) / pool->stride);
        if (first < past && !check_run(&(run){verifier, pool, first, past - first}))
            return false;
    }
    return true;
}

/** Verifies each element that crosses from one block into another. */
static bool check_crossings(rc_verifier *verifier, const rc_pool *pool)
{
    size_t next = 0;
    for (size_t edge = (pool->offset / RC_SNAPSHOT_BLOCK + 1) * RC_SNAPSHOT_BLOCK;
         edge < rc_pool_end(pool); edge += RC_SNAPSHOT_BLOCK) {
        size_t element = (edge - pool->offset) / pool->stride;
        if ((edge - pool->offset) % pool->stride == 0 || element < next)
            continue;
        if (!check_run(&(run){verifier, pool, element, 1}))
            return false;
        next = element + 1;
    }
    return true;
}

static int compare_claims(const void *left, const void *right)
{
    const claim *a = left;
    const claim *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

rowcast_status rc_verify_rest(rc_verifier *verifier)
{
    for (size_t i = 0; i < verifier->pools->count; i++)
        if (!check_crossings(verifier, &verifier->pools->items[i]))
            return ROWCAST_ERROR_DATA;
    if (verifier->claims.failed)
        return ROWCAST_ERROR_MEMORY;
    claim *claims = (claim *)verifier->claims.data;
    size_t count = verifier->claims.size / sizeof *claims;
    if (count)
        qsort(claims, count, sizeof *claims, compare_claims);
    for (size_t i = 1; i < count; i++)
        if (claims[i].start < claims[i - 1].end)
            return ROWCAST_ERROR_DATA;
    return ROWCAST_OK;
}
