/* Making, checking and copying a request. */
#include "base/options.h"
#include "db/open.h"
#include "record/value.h"

rc_request rc_request_of(const rowcast_schema *schema, const char *path,
                         const rowcast_options *options)
{
    return (rc_request){schema, path, .options = rc_options_of(options)};
}

bool rc_request_check(const rc_request *request, rowcast_report *report)
{
    if (!request->schema || !request->path)
        return rc_report_error(report, ROWCAST_CODE_CALL, NULL,
                               "the schema and the path may not be NULL");
    if (request->schema->abi != ROWCAST_ABI)
        return rc_report_error(
            report, ROWCAST_CODE_SCHEMA, NULL,
            "the schema was generated for another version of rowcast; generate it again");
    return rc_options_check(&request->options, report);
}

static bool copy_text(rc_arena *arena, const char **text)
{
    if (!*text)
        return true;
    *text = rc_arena_text(arena, *text, strlen(*text));
    return *text != NULL;
}

/** Replaces `*object` with a copy of its `size` bytes, unless it is NULL. */
static bool copy_object(rc_arena *arena, void *object, size_t size)
{
    const void *original = rc_pointer_load(object);
    void *copy = original ? rc_arena_zeroed(arena, 1, size) : NULL;
    if (copy)
        rc_pointer_store(object, memcpy(copy, original, size));
    return copy || !original;
}

bool rc_request_copy(rc_request *request, const rc_request *from, rc_arena *arena)
{
    *request = *from;
    rowcast_options *options = &request->options;
    const char **packages = RC_NEW(arena, const char *, options->package_count + 1);
    rowcast_variable *variables = RC_NEW(arena, rowcast_variable, options->variable_count + 1);
    bool copied = packages && variables && copy_text(arena, &request->path) &&
                  copy_text(arena, &request->from) && copy_text(arena, &options->variant) &&
                  copy_text(arena, &options->cache_dir);
    for (size_t i = 0; copied && i < options->package_count; i++) {
        packages[i] = options->packages[i];
        copied = copy_text(arena, &packages[i]);
    }
    for (size_t i = 0; copied && i < options->variable_count; i++) {
        variables[i] = options->variables[i];
        copied = copy_text(arena, &variables[i].name) && copy_text(arena, &variables[i].value);
    }
    options->packages = options->package_count ? packages : NULL;
    options->variables = options->variable_count ? variables : NULL;
    return copied && copy_object(arena, (void *)&options->allocator, sizeof *options->allocator) &&
           copy_object(arena, (void *)&options->files, sizeof *options->files);
}
