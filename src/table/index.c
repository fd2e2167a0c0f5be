/* Gives a table its indexes: built, borrowed or shared. */
#include "table/index.h"

#include "table/index_state.h"

static const rowcast_index_info *index_info(const rc_table *table, size_t index)
{
    return index == RC_KEY_INDEX ? &table->info->key : &table->info->indexes[index];
}

bool rc_indexes_prepare(rc_table *table)
{
    if (table->indexes)
        return true;
    size_t count = table->info->index_count;
    size_t part_count = 0;
    for (size_t i = RC_KEY_INDEX; i != count; i++)
        part_count += index_info(table, i)->field_count;
    size_t size = sizeof(rc_indexes) + (count + 1) * sizeof(rc_index) +
                  count * sizeof(rowcast_table_index) + part_count * sizeof(rc_key_part);
    table->indexes = rc_allocate_zeroed(table->heap, 1, size);
    if (!table->indexes)
        return false;
    table->indexes->views = (void *)(table->indexes->items + count + 1);
    rc_key_part *parts = (void *)(table->indexes->views + count);
    for (size_t i = RC_KEY_INDEX; i != count; i++) {
        const rowcast_index_info *info = index_info(table, i);
        rc_index *index = rc_index_at(table, i);
        index->parts = parts;
        index->part_count = info->field_count;
        index->ordered = i != RC_KEY_INDEX && !info->unique;
        for (size_t j = 0; j < info->field_count; j++)
            *parts++ = rc_key_part_of(&table->info->type->fields[info->fields[j]]);
    }
    table->view.indexes = table->indexes->views;
    table->view.index_count = count;
    return true;
}

static rowcast_key_map map_of(const rc_table *table, rc_index *index)
{
    const rc_sections *sections = &index->sections;
    const rc_blob_header *header = sections->header;
    rowcast_key_map map = {.first = header->first, .slots = sections->slots};
    if (header->kind == RC_MAP_HASHED) {
        rc_keys keys = rc_index_keys(table, index);
        index->hashed = rc_hashed_of(sections, &keys);
        map.hashed = &index->hashed.view;
        map.slots = index->hashed.view.words ? sections->slots : NULL;
    } else if (header->kind == RC_MAP_PAGED) {
        map.span = (uint64_t)header->page_count << header->shift;
        map.pages = sections->pages;
        map.shift = header->shift;
    } else {
        map.span = header->kind == RC_MAP_RUN ? header->count : header->slot_count;
    }
    return map;
}

/** Puts `sections`, which may be NULL, in an index's place. It takes over a hold on `blob`. */
static void install(rc_table *table, size_t position, const rc_sections *sections, rc_blob *blob)
{
    rc_index *index = rc_index_at(table, position);
    rc_blob_drop(index->blob);
    index->blob = blob;
    index->sections = sections ? *sections : (rc_sections){.size = 0};
    rowcast_table_index view = {.starts = index->sections.starts,
                                .positions = index->sections.positions};
    if (sections) {
        view.map = map_of(table, index);
        view.group_count = index->ordered ? sections->header->count : 0;
    }
    if (position == RC_KEY_INDEX)
        table->view.key = view.map;
    else
        table->indexes->views[position] = view;
}

static bool install_blob(rc_table *table, size_t position, rc_blob *blob)
{
    install(table, position, blob ? &blob->sections : NULL, blob);
    return blob != NULL;
}

static rc_map_job job_for(const rc_table *table, size_t index)
{
    return (rc_map_job){.heap = table->heap,
                        .keys = rc_index_keys(table, rc_index_at(table, index)),
                        .header.count = (uint32_t)table->view.count};
}

static rc_blob *build_anew(const rc_map_job *job, const rc_index *index)
{
    return index->ordered ? rc_order_build(job->heap, &job->keys) : rc_key_map_build(job);
}

bool rc_index_build(rc_table *table, size_t index, rc_clash_fn *clash, void *context)
{
    if (!index_info(table, index)->field_count)
        return true;
    if (!rc_indexes_prepare(table))
        return false;
    install(table, index, NULL, NULL);
    if (table->view.count >= RC_MIN(RC_NO_NUMBER, SIZE_MAX / 64))
        return false;
    rc_map_job job = job_for(table, index);
    job.clash = clash;
    job.context = context;
    rc_blob *blob = rc_index_reuse(&job, table->earlier, index);
    return install_blob(table, index, blob ? blob : build_anew(&job, rc_index_at(table, index)));
}

const void *rc_index_find_like(const rc_table *table, const void *record)
{
    const rowcast_table *view = &table->view;
    if (view->key.hashed)
        return rowcast_table_at(
            view, rc_hashed_find_any(view, (const rc_hashed *)view->key.hashed, NULL, record));
    rowcast_key key;
    if (!view->key.span || !rc_key_part_load(rc_index_at(table, RC_KEY_INDEX)->parts, record, &key))
        return NULL;
    return rowcast_table_find_int(view, key.integer);
}

void rc_index_write(rc_buffer *into, const rc_table *table, size_t index)
{
    const rc_index *state = table->indexes ? rc_index_at(table, index) : NULL;
    if (state && state->blob && state->blob->is_amended) {
        rc_map_job job = job_for(table, index);
        rc_blob *blob = build_anew(&job, state);
        into->failed |=
            !blob || !rc_buffer_append(into, blob->sections.header, blob->sections.size);
        rc_blob_drop(blob);
    } else if (state) {
        rc_buffer_append(into, state->sections.header, state->sections.size);
    }
}

bool rc_index_adopt(rc_table *table, size_t index, rc_text bytes)
{
    if (!index_info(table, index)->field_count)
        return bytes.length == 0;
    if (table->view.count >= RC_NO_NUMBER || !rc_indexes_prepare(table))
        return false;
    const rc_index *state = rc_index_at(table, index);
    rc_keys keys = rc_index_keys(table, state);
    rc_sections sections;
    if (!rc_blob_check(bytes, &keys, state->ordered, &sections))
        return false;
    install(table, index, &sections, NULL);
    return true;
}

bool rc_indexes_share(rc_table *table, const rc_table *from)
{
    if (!rc_indexes_prepare(table))
        return false;
    for (size_t i = RC_KEY_INDEX; i != table->view.index_count; i++)
        if (rc_index_at(from, i)->blob)
            install_blob(table, i, rc_blob_retain(rc_index_at(from, i)->blob));
    return true;
}

void rc_indexes_free(rc_table *table)
{
    if (!table->indexes)
        return;
    for (size_t i = RC_KEY_INDEX; i != table->view.index_count; i++)
        rc_blob_drop(rc_index_at(table, i)->blob);
    rc_release(table->heap, table->indexes);
}
