/* rowcast watch: what each save changed, or its faults. */
#include "cli/command.h"
#include "live/compare.h"
#include "live/live.h"
#include "write/output.h"

typedef struct session {
    rc_call *call;
    bool has_loaded; /**< Some version has had no errors. */
    bool is_over;    /**< The output has failed, or nobody reads it any more. */
    rc_buffer path;  /**< In the index tree. */
} session;

static size_t list_nodes(session *self, const cJSON *old, const cJSON *new);

/** Lists the members of `object` that differ from those of `other`, or else only those it lacks. */
static size_t list_members(session *self, const cJSON *object, const cJSON *other, bool is_new)
{
    size_t count = 0;
    rc_buffer *path = &self->path;
    size_t length = path->size;
    /* Members mostly stay in order, so a guess saves a search. */
    const cJSON *guess = other ? other->child : NULL;
    for (const cJSON *member = object ? object->child : NULL; member; member = member->next) {
        const cJSON *partner = guess && strcmp(guess->string, member->string) == 0
                                   ? guess
                                   : cJSON_GetObjectItemCaseSensitive(other, member->string);
        guess = partner ? partner->next : guess;
        rc_buffer_printf(path, "/%s", member->string);
        if (is_new)
            count += list_nodes(self, partner, member);
        else if (!partner)
            count += list_nodes(self, member, NULL);
        path->size = length;
    }
    return count;
}

/** Lists the innermost paths at which two index trees differ, and returns how many. */
static size_t list_nodes(session *self, const cJSON *old, const cJSON *new)
{
    if (!self->path.size || (cJSON_IsObject(old) && cJSON_IsObject(new))) {
        size_t removed = list_members(self, old, new, false);
        return removed + list_members(self, new, old, true);
    }
    if (rc_nodes_equal(old, new))
        return 0;
    const char *sign = !old ? "+" : new ? "~" : "-";
    rc_text path = rc_text_of(rc_buffer_text(&self->path));
    rc_text_skip(&path, "/");
    rc_buffer_printf(&self->call->text, "%s index %s\n", sign, rc_quote(path).text);
    return 1;
}

static void show(const rowcast_live_change *change, void *user)
{
    session *self = user;
    rc_call *call = self->call;
    const rowcast_db *old = change->old_db;
    const rowcast_db *new = change->new_db;
    if (change->report)
        rc_report_merge(&call->faults, change->report);
    if (!rc_call_outcome(call, change->status, NULL)) {
        /* Running out of memory is an error that the report does not count. */
        size_t errors = RC_MAX(rowcast_report_total(change->report, ROWCAST_ERROR), 1);
        rc_buffer_printf(&call->text, "not loaded: %zu error%s\n", errors, rc_plural(errors));
    } else if (!self->has_loaded) {
        rc_call_totals(call, "loaded", new);
        self->has_loaded = true;
    } else {
        size_t count = rc_call_list_differences(call, old, new);
        count += list_nodes(self, rowcast_index_get(old, ""), rowcast_index_get(new, ""));
        rc_buffer_printf(&call->text, "reloaded: %zu change%s\n", count, rc_plural(count));
    }
    call->text.failed |= self->path.failed;
    self->is_over = !rc_drain(&call->text, stdout) || fflush(stdout) != 0;
}

static bool follow(session *self, rowcast_live *live, rowcast_status status,
                   const rowcast_report *report)
{
    if (!rc_call_outcome(self->call, rowcast_live_listen(live, NULL, 0, show, self), NULL) ||
        !rc_call_outcome(self->call, rowcast_live_watch(live), NULL))
        return false;
    const rowcast_db *db = rowcast_live_acquire(live);
    show(&(rowcast_live_change){.status = status, .report = report, .new_db = db}, self);
    rowcast_live_release(live, db);
    while (!self->is_over)
        if (rowcast_live_wait(live, 60000))
            rowcast_live_poll(live);
    return rc_call_deliver(self->call);
}

static bool run(rc_call *call)
{
    if (!rc_call_load_schema(call))
        return false;
    rowcast_live *live;
    rowcast_report *report;
    rc_call_start_bar(call);
    rowcast_status status = rc_live_open(&call->request, true, &live, &report);
    rc_call_stop_bar(call);
    if (!live)
        return rc_call_outcome(call, status, report);
    session self = {.call = call};
    bool succeeded = follow(&self, live, status, report);
    rowcast_report_free(report);
    rowcast_live_close(live);
    rc_buffer_free(&self.path);
    return succeeded;
}

static const rc_option options[] = {
    {.name = "strict", .help = "make warnings errors"},
    {0},
};

const rc_command rc_command_watch = {
    .name = "watch",
    .summary = "print what each save changes, or its faults",
    .operands = "SCHEMA",
    .details = "It runs until it is interrupted, also when the data has faults. Changes are listed "
               "as by diff, against the last version that loaded. The schema is read once.",
    .options = options,
    .loads = true,
    .run = run,
};
