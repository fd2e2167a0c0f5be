/* rowcast watch: what each save changed, or its faults. */
#include "cli/differences.h"
#include "cli/progress.h"
#include "live/live.h"

typedef struct session {
    rc_call *call;
    bool has_loaded; /**< Some version has had no errors. */
    bool is_over;    /**< Nobody reads the output any more. */
    rc_exit outcome;
    rc_buffer path; /**< In the index tree. */
} session;

/** Members mostly stay in order, so `guess` saves a search. */
static const cJSON *member_like(const cJSON *object, const cJSON *member, const cJSON *guess)
{
    if (guess && strcmp(guess->string, member->string) == 0)
        return guess;
    return cJSON_GetObjectItemCaseSensitive(object, member->string);
}

static size_t list_nodes(rc_buffer *path, const cJSON *old, const cJSON *new);

/** Lists the members of `object` that differ from those of `other`, or else only those it lacks. */
static size_t list_members(rc_buffer *path, const cJSON *object, const cJSON *other, bool is_new)
{
    size_t count = 0;
    size_t length = path->size;
    const cJSON *guess = other ? other->child : NULL;
    for (const cJSON *member = object ? object->child : NULL; member; member = member->next) {
        const cJSON *partner = member_like(other, member, guess);
        guess = partner ? partner->next : guess;
        rc_buffer_printf(path, "/%s", member->string);
        if (is_new)
            count += list_nodes(path, partner, member);
        else if (!partner)
            count += list_nodes(path, member, NULL);
        path->size = length;
    }
    return count;
}

/** Prints the innermost paths at which two index trees differ, and returns how many. */
static size_t list_nodes(rc_buffer *path, const cJSON *old, const cJSON *new)
{
    if (!path->size || (cJSON_IsObject(old) && cJSON_IsObject(new))) {
        size_t removed = list_members(path, old, new, false);
        return removed + list_members(path, new, old, true);
    }
    if (rc_nodes_equal(old, new))
        return 0;
    printf("%c index %s\n",
           !old  ? '+'
           : new ? '~'
                 : '-',
           rc_quote(rc_text_after((rc_text){path->data, path->size}, 1)).text);
    return 1;
}

static void show_version(session *self, const rowcast_db *old, const rowcast_db *db)
{
    size_t count = 0;
    if (self->has_loaded) {
        self->outcome = rc_call_list_differences(self->call, old, db, &count);
        count += list_nodes(&self->path, rowcast_index_get(old, ""), rowcast_index_get(db, ""));
        printf("reloaded: %zu change%s\n", count, rc_plural(count));
        return;
    }
    size_t tables = self->call->schema->table_count;
    for (size_t i = 0; i < tables; i++)
        count += db->tables[i]->count;
    printf("loaded: %zu record%s in %zu table%s\n", count, rc_plural(count), tables,
           rc_plural(tables));
    self->has_loaded = true;
}

static void show(const rowcast_live_change *change, void *user)
{
    session *self = user;
    rc_call *call = self->call;
    if (change->report)
        rc_report_merge(&call->faults, change->report);
    rc_call_outcome(call, change->status, NULL);
    size_t errors = rowcast_report_total(change->report, ROWCAST_ERROR);
    if (change->status == ROWCAST_OK)
        show_version(self, change->old_db, change->new_db);
    else
        printf("not loaded: %zu error%s\n", errors, rc_plural(errors));
    self->is_over = self->outcome || fflush(stdout) != 0 || ferror(stdout);
    if (!self->outcome)
        self->outcome = rc_call_flush(call);
}

static rc_exit follow(session *self, rowcast_live *live, rowcast_status status,
                      const rowcast_report *report)
{
    rowcast_status watching = rowcast_live_listen(live, NULL, 0, show, self);
    if (watching == ROWCAST_OK)
        watching = rowcast_live_watch(live);
    if (watching != ROWCAST_OK)
        return rc_call_outcome(self->call, watching, NULL);
    const rowcast_db *db = rowcast_live_acquire(live);
    show(&(rowcast_live_change){.status = status, .report = report, .new_db = db}, self);
    rowcast_live_release(live, db);
    while (!self->is_over)
        if (rowcast_live_wait(live, 60000))
            rowcast_live_poll(live);
    return self->outcome;
}

static rc_exit run(rc_call *call)
{
    rc_exit outcome = rc_call_load_schema(call);
    if (outcome)
        return outcome;
    rc_request request = call->request;
    rc_bar bar;
    request.progress = rc_bar_start(&bar);
    rowcast_live *live;
    rowcast_report *report;
    rowcast_status status = rc_live_open(&request, true, &live, &report);
    rc_bar_stop(&bar);
    if (!live)
        return rc_call_outcome(call, status, report);
    session self = {.call = call};
    outcome = follow(&self, live, status, report);
    rowcast_report_free(report);
    rowcast_live_close(live);
    rc_buffer_free(&self.path);
    return outcome;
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
