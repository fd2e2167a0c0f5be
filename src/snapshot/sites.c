/* The sites of a type: each place in its bytes that holds a pointer, or that not all bits fit. */
#include "snapshot/sites.h"

/** From this length on, an array is verified along itself, and not across the records. */
#define LONG_ARRAY 16

typedef struct search {
    rc_data_model model;
    rc_buffer sites;
    uint64_t pools;
} search;

static void add(search *self, rc_site site, rc_site_kind kind)
{
    site.kind = kind;
    site.number = self->pools;
    self->pools += rc_site_pools(&site);
    rc_buffer_append(&self->sites, &site, sizeof site);
}

static void add_enum(search *self, rc_site site)
{
    const rowcast_type *type = site.type;
    site.lowest = type->member_count ? (uint64_t)type->members[0].value : 0;
    site.allowed = type->member_count - 1;
    bool counts_up = type->member_count > 0;
    for (size_t i = 0; i < type->member_count; i++)
        counts_up &= (uint64_t)type->members[i].value == site.lowest + i;
    add(self, site, counts_up ? RC_SITE_RANGE : RC_SITE_MEMBER);
}

static void find(search *self, const rowcast_type *type, size_t offset, uint32_t guard);

/** Makes the sites from `first` on stand for a whole array, unless one points or repeats. */
static bool repeat(search *self, size_t first, size_t length, size_t stride)
{
    rc_site *sites = (rc_site *)self->sites.data;
    size_t count = self->sites.size / sizeof *sites;
    for (size_t i = first; i < count; i++)
        if (sites[i].kind <= RC_SITE_REF || sites[i].repeats)
            return false;
    for (size_t i = first; i < count; i++) {
        sites[i].repeats = (uint32_t)length;
        sites[i].step = (uint32_t)stride;
    }
    return true;
}

static void find_in_array(search *self, const rowcast_type *type, size_t offset, uint32_t guard)
{
    size_t length = 1;
    for (; type->kind == ROWCAST_ARRAY; type = type->element)
        length *= type->length;
    size_t stride = rc_size_in(self->model, type);
    size_t before = self->sites.size;
    find(self, type, offset, guard);
    if (self->sites.size == before || (length >= LONG_ARRAY && guard == RC_UNGUARDED &&
                                       repeat(self, before / sizeof(rc_site), length, stride)))
        return;
    for (size_t i = 1; i < length; i++)
        find(self, type, offset + i * stride, guard);
}

static void find(search *self, const rowcast_type *type, size_t offset, uint32_t guard)
{
    rc_site site = {.offset = (uint32_t)offset,
                    .size = (uint32_t)rc_size_in(self->model, type),
                    .guard = guard,
                    .type = type};
    if (type->kind == ROWCAST_OPTIONAL && type->value_offset) {
        find(self, &rc_scalar_types[ROWCAST_BOOL], offset, guard);
        find(self, type->element, offset + type->value_offset, (uint32_t)offset);
        return;
    }
    site.nullable = type->kind == ROWCAST_OPTIONAL;
    if (site.nullable)
        site.type = type = type->element;
    switch (type->kind) {
    case ROWCAST_BOOL:
        site.allowed = 1;
        add(self, site, RC_SITE_RANGE);
        break;
    case ROWCAST_ENUM: add_enum(self, site); break;
    case ROWCAST_FLAGS:
        for (size_t i = 0; i < type->member_count; i++)
            site.allowed |= (uint64_t)type->members[i].value;
        add(self, site, RC_SITE_FLAGS);
        break;
    case ROWCAST_STRING:
    case ROWCAST_JSON: add(self, site, RC_SITE_TEXT); break;
    case ROWCAST_REF: add(self, site, RC_SITE_REF); break;
    case ROWCAST_UNION: add(self, site, RC_SITE_UNION); break;
    case ROWCAST_LIST:
    case ROWCAST_MAP: add(self, site, RC_SITE_LIST); break;
    case ROWCAST_ARRAY: find_in_array(self, type, offset, guard); break;
    case ROWCAST_STRUCT:
        if (site.nullable)
            add(self, site, RC_SITE_BOX);
        for (size_t i = 0; !site.nullable && i < type->field_count; i++)
            find(self, type->fields[i].type, offset + type->fields[i].offset, guard);
        break;
    default: break;
    }
}

const rc_sites *rc_sites_of(rc_site_finder *finder, const rowcast_type *type)
{
    uintptr_t address = (uintptr_t)type;
    rc_dict_entry *entry = rc_dict_put(&finder->found, &finder->arena, RC_BYTES_OF(address));
    if (!entry || entry->value)
        return entry ? entry->value : NULL;
    search self = {finder->model, {.heap = finder->arena.heap}, 0};
    find(&self, type, 0, RC_UNGUARDED);
    size_t count = self.sites.size / sizeof(rc_site);
    rc_sites *sites = RC_NEW(&finder->arena, rc_sites, 1);
    rc_site *items = RC_NEW(&finder->arena, rc_site, count + 1);
    if (sites && items && !self.sites.failed) {
        *sites = (rc_sites){count ? memcpy(items, self.sites.data, self.sites.size) : items, count};
        entry->value = sites;
    }
    rc_buffer_free(&self.sites);
    return entry->value;
}

const rowcast_type *rc_site_target(const rc_site *site, size_t pool)
{
    switch (site->kind) {
    case RC_SITE_TEXT: return &rc_scalar_types[ROWCAST_U8];
    case RC_SITE_LIST: return site->type->element;
    case RC_SITE_UNION: return site->type->members[pool].type;
    default: return site->type;
    }
}
