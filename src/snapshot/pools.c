/* A snapshot's pools, matched with a schema. */
#include "snapshot/pools.h"

/** The site that has the pool `number`, or NULL. */
static const rc_site *site_of(const rc_sites *sites, uint32_t number)
{
    size_t low = 0;
    for (size_t high = sites->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (sites->items[middle].number + rc_site_pools(&sites->items[middle]) <= number)
            low = middle + 1;
        else
            high = middle;
    }
    return low < sites->count ? &sites->items[low] : NULL;
}

/** Puts a pool under its parent, and returns its type. NULL if it has no place there. */
static const rowcast_type *attach(rc_pools *pools, size_t position, const rc_pool_entry *entry)
{
    rc_pool *pool = &pools->items[position];
    rc_pool *parent = entry->parent < position ? &pools->items[entry->parent] : NULL;
    const rc_site *site = parent && parent->sites ? site_of(parent->sites, entry->site) : NULL;
    if (!site || !entry->count || parent->depth == RC_SNAPSHOT_DEPTH)
        return NULL;
    if (!parent->children)
        parent->children = pool;
    else if (parent->children + parent->child_count != pool || pool[-1].site >= entry->site)
        return NULL;
    parent->child_count++;
    pool->site = entry->site;
    pool->depth = (uint16_t)(parent->depth + 1);
    pool->is_text = site->kind == RC_SITE_TEXT;
    return rc_site_target(site, (size_t)(entry->site - site->number));
}

static const rowcast_type *type_of_rows(const rowcast_schema *schema, size_t table,
                                        const rc_pool_entry *entry)
{
    const rowcast_table_info *info = &schema->tables[table];
    bool counts = !(info->flags & ROWCAST_TABLE_SINGLETON) || entry->count == (entry->stride > 0);
    return entry->parent == RC_NO_PARENT && entry->site == table && counts ? info->type : NULL;
}

rowcast_status rc_pools_read(rc_pools *pools, const rowcast_schema *schema, rc_text section,
                             size_t body_end)
{
    size_t count = section.length / sizeof(rc_pool_entry);
    if (section.length % sizeof(rc_pool_entry) || count < schema->table_count)
        return ROWCAST_ERROR_DATA;
    pools->items = RC_NEW(&pools->finder.arena, rc_pool, count + 1);
    if (!pools->items)
        return ROWCAST_ERROR_MEMORY;
    size_t taken = sizeof(rc_snapshot_header);
    for (size_t i = 0; i < count; i++) {
        rc_pool *pool = &pools->items[i];
        rc_pool_entry entry;
        memcpy(&entry, section.data + i * sizeof entry, sizeof entry);
        const rowcast_type *type =
            i < schema->table_count ? type_of_rows(schema, i, &entry) : attach(pools, i, &entry);
        if (!type || (entry.stride && entry.stride != rc_size_in(pools->finder.model, type)) ||
            entry.offset < taken || entry.offset > body_end ||
            entry.offset % RC_SNAPSHOT_ALIGNMENT ||
            entry.count > (entry.stride ? (body_end - entry.offset) / entry.stride : 0))
            return ROWCAST_ERROR_DATA;
        pool->offset = (size_t)entry.offset;
        pool->count = (size_t)entry.count;
        pool->stride = (size_t)entry.stride;
        pool->sites = pool->count ? rc_sites_of(&pools->finder, type) : NULL;
        if (pool->count && !pool->sites)
            return ROWCAST_ERROR_MEMORY;
        taken = rc_pool_end(pool);
    }
    pools->count = count;
    return ROWCAST_OK;
}
