/*
 * Keeping a result from replacing the file that it is made from, which may hold much that the
 * result lacks: comments, unknown columns, variants, and other sheets or tables.
 */
#include "base/loose.h"
#include "base/path.h"
#include "cli/command.h"
#include "db/load.h"

/** `path` may be NULL. */
static bool leads_to(const char *path, const char *real)
{
    char other[RC_OS_PATH_SIZE];
    return path && rc_os_real_path(path, other) && strcmp(other, real) == 0;
}

static bool is_source(rc_load *load, const char *real, rowcast_report *report)
{
    if (leads_to(load->origin.path, real))
        return true;
    if (!rc_load_find(load, report))
        return false;
    for (size_t table = 0; table < load->request.schema->table_count; table++)
        for (size_t i = 0; i < load->jobs[table].count; i++)
            if (leads_to(load->jobs[table].items[i]->place.file, real))
                return true;
    return false;
}

/** Whether it is the file that `cat` looks for in --data, where the extension may be left out. */
static bool is_named_source(rc_call *call, const char *real, rowcast_report *report)
{
    rowcast_options options = ROWCAST_OPTIONS_INIT;
    rc_origin origin;
    if (!rc_origin_find(&origin, call->request.path, &options, call->files, &call->arena, report))
        return false;
    if (origin.kind != RC_ORIGIN_FOLDER)
        return leads_to(origin.path, real);
    rc_text name = rc_text_of(call->operands[0]);
    if (rc_names_match(rc_path_stem(rc_text_of(real)), name))
        name = rc_path_name(rc_text_of(real));
    const char *file = rc_path_join(&call->arena, origin.folder, name);
    return file ? leads_to(file, real) : rc_report_fail(report, ROWCAST_ERROR_MEMORY);
}

bool rc_call_spare_inputs(rc_call *call)
{
    char real[RC_OS_PATH_SIZE];
    if (!call->output || rc_os_find(call->output) != ROWCAST_OK ||
        !rc_os_real_path(call->output, real))
        return true;
    const char *data = call->request.path;
    /* The load itself will tell of any fault in the data. */
    rowcast_report faults = {0};
    rc_load *load = call->schema ? rc_load_new(&call->request, &faults) : NULL;
    bool is_input = leads_to(data, real) || leads_to(rc_call_option(call, "from"), real) ||
                    (data && !call->schema ? is_named_source(call, real, &faults)
                                           : leads_to(call->operands[0], real)) ||
                    (load && is_source(load, real, &faults));
    if (rc_load_end(load, &faults, NULL) == ROWCAST_ERROR_MEMORY)
        return rc_call_outcome(call, ROWCAST_ERROR_MEMORY, NULL);
    return !is_input || rc_call_wrong(call,
                                      "%s is read by this call, and may hold more than the result; "
                                      "write to another file",
                                      call->output);
}
