/* Loads a compiled schema: parses it, and runs the stages that make descriptors of it. */
#include "schema/compiled.h"

#include "base/utf8.h"
#include "schema/compiled_loader.h"

#define NEWEST_FORMAT 1

typedef struct loaded_schema {
    rowcast_schema schema;
    rc_arena arena;
    const char *compiled[2];
} loaded_schema;

static cJSON *parse(rc_loader *loader, rc_text text)
{
    if (rc_utf8_valid_prefix(text) != text.length) {
        rc_loader_fail(loader, "it is not UTF-8 text");
        return NULL;
    }
    rc_json json;
    rc_json_open_text(&json, text, &loader->scratch);
    cJSON *root = rc_json_tree_next(&json);
    if (root)
        rc_json_finish(&json);
    if (json.fault && !json.out_of_memory)
        rc_loader_fail(loader, "%s, at line %lu, column %lu", json.fault,
                       (unsigned long)json.fault_position.line,
                       (unsigned long)json.fault_position.column);
    else
        rc_loader_got(loader, json.fault ? NULL : root);
    return root;
}

static void build(rc_loader *loader, rc_text text)
{
    cJSON *root = parse(loader, text);
    uint32_t format = rc_loader_count(loader, rc_take(loader, root, "format"), UINT32_MAX);
    if (!format) {
        rc_loader_fail(loader, "it has no format number; is it another kind of JSON file?");
    } else if (format > NEWEST_FORMAT) {
        loader->status = ROWCAST_ERROR_SCHEMA;
        rc_report_error(loader->report, ROWCAST_CODE_SCHEMA, loader->place,
                        "the compiled schema has format %lu, which needs a newer rowcast",
                        (unsigned long)format);
    }
    rc_loader_read(loader, root);
    rc_loader_settle(loader);
    cJSON_Delete(root);
    cJSON_Delete(loader->taken.child);
    rc_arena_free(&loader->scratch);
}

rowcast_status rc_schema_load(rc_heap *heap, rc_text json, const rc_place *place,
                              rowcast_schema **schema, rowcast_report *report)
{
    return rc_schema_load_for(RC_NATIVE_MODEL, heap, json, place, schema, report);
}

rowcast_status rc_schema_load_for(rc_data_model model, rc_heap *heap, rc_text json,
                                  const rc_place *place, rowcast_schema **schema,
                                  rowcast_report *report)
{
    *schema = NULL;
    loaded_schema *loaded = rc_allocate_zeroed(heap, 1, sizeof *loaded);
    if (!loaded) {
        rc_report_fail(report, ROWCAST_ERROR_MEMORY);
        return ROWCAST_ERROR_MEMORY;
    }
    loaded->arena.heap = rc_heap_retain(heap);
    loaded->schema = (rowcast_schema){.abi = ROWCAST_ABI, .compiled = loaded->compiled};
    rc_loader loader = {.schema = &loaded->schema,
                        .model = model,
                        .arena = &loaded->arena,
                        .scratch = {.heap = heap},
                        .place = place,
                        .report = report,
                        .taken = {.type = cJSON_Array}};
    /* An editor may have put a byte order mark and space around it. */
    json = json.length ? json : rc_text_of("");
    rc_text_skip(&json, "\xEF\xBB\xBF");
    json = rc_text_trim(json);
    loaded->compiled[0] =
        rc_loader_got(&loader, rc_arena_text(&loaded->arena, json.data, json.length));
    build(&loader, json);
    if (loader.status == ROWCAST_OK) {
        *schema = &loaded->schema;
    } else {
        rc_report_fail(report, loader.status);
        rowcast_schema_free(&loaded->schema);
    }
    return loader.status;
}

void rowcast_schema_free(rowcast_schema *schema)
{
    if (!schema)
        return;
    loaded_schema *loaded = (loaded_schema *)schema;
    rc_heap *heap = loaded->arena.heap;
    rc_arena_free(&loaded->arena);
    rc_release(heap, loaded);
    rc_heap_drop(heap);
}
