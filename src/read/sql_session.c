/* Runs selects through a driver: finds their tables, hands on rows, and places the faults. */
#include "read/sql_session.h"

#include "base/loose.h"

#define ATTEMPTS 4
#define NAMES_SHOWN 8

/** A table or view that the database has. */
typedef struct rc_sql_table {
    const char *name;
    struct rc_sql_table *next;
    struct rc_sql_table *alike; /**< Another with the same loose name. */
    rc_sql_kind kind;
} rc_sql_table;

static const char *label_of(const rc_sql_task *task)
{
    return task->select->label ? task->select->label : task->select->name;
}

/** The fault is told once, of the first task. This names the others. */
static void list_others(const rc_sql_session *session, rc_buffer *into)
{
    size_t others = session->task_count - 1;
    for (size_t i = 1; i <= RC_MIN(others, NAMES_SHOWN); i++) {
        const char *joint = i < others ? ", " : " and ";
        rc_buffer_printf(into, "%s%s", i == 1 ? " (this also stops " : joint,
                         label_of(&session->tasks[i]));
    }
    if (others > NAMES_SHOWN)
        rc_buffer_printf(into, " and %zu more", others - NAMES_SHOWN);
    if (others)
        rc_buffer_puts(into, ")");
}

bool rc_sql_fail(rc_sql_session *session, rowcast_code code, const char *format, ...)
{
    if (rc_sql_failed(session))
        return false;
    rc_buffer message = {.heap = session->reading->heap};
    va_list arguments;
    va_start(arguments, format);
    rc_buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    if (!session->current)
        list_others(session, &message);
    rc_fault fault = {ROWCAST_ERROR, code, session->place,
                      .table = label_of(session->current ? session->current : session->tasks)};
    rc_report_add(&session->failure, &fault, "%s", rc_buffer_text(&message));
    rc_sql_got(session, !message.failed);
    rc_buffer_free(&message);
    return false;
}

bool rc_sql_fault(rc_sql_session *session, rowcast_severity severity, rowcast_code code,
                  const char *format, ...)
{
    rc_fault fault = {severity, code, session->place, .table = session->current->select->label};
    va_list arguments;
    va_start(arguments, format);
    rc_report_vadd(&session->current->faults, &fault, format, arguments);
    va_end(arguments);
    return false;
}

bool rc_sql_statement_failed(rc_sql_session *session, const char *message)
{
    return rc_sql_fault(session, ROWCAST_ERROR, ROWCAST_CODE_SOURCE, "%s: %s",
                        session->current->table ? "the table cannot be read" : "the query failed",
                        message);
}

/* Tables ----------------------------------------------------------------------------------- */

static rc_dict_entry *loose_entry(rc_sql_session *session, const char *name)
{
    char *loose = rc_arena_take(&session->arena, strlen(name) + 1, 1);
    if (!rc_sql_got(session, loose))
        return NULL;
    rc_text key = {loose, rc_name_fold(rc_text_of(name), loose)};
    rc_dict_entry *entry = rc_dict_put(&session->loose_names, &session->arena, key);
    rc_sql_got(session, entry);
    return entry;
}

void rc_sql_add_table(rc_sql_session *session, const char *name, rc_sql_kind kind)
{
    rc_sql_table *table = RC_NEW(&session->arena, rc_sql_table, 1);
    const char *copy = rc_arena_text(&session->arena, name, strlen(name));
    rc_dict_entry *entry = loose_entry(session, name);
    if (rc_sql_got(session, table && copy && entry)) {
        *table = (rc_sql_table){copy, session->tables, entry->value, kind};
        entry->value = session->tables = table;
    }
}

static const rc_sql_table *find_table(rc_sql_session *session, const rc_select *select)
{
    const char *name = select->name;
    rc_dict_entry *entry = loose_entry(session, name);
    if (!entry)
        return NULL;
    const rc_sql_table *loose = entry->value;
    for (const rc_sql_table *table = loose; table; table = table->alike)
        if (!loose->alike || strcmp(table->name, name) == 0)
            return table;
    if (loose) {
        rc_sql_fault(session, ROWCAST_ERROR, ROWCAST_CODE_AMBIGUOUS,
                     "the SQL tables %s and %s both fit %s; choose one with table:",
                     rc_quote(rc_text_of(loose->name)).text,
                     rc_quote(rc_text_of(loose->alike->name)).text,
                     rc_quote(rc_text_of(name)).text);
        return NULL;
    }
    rc_suggestion suggestion = {.wrong = rc_text_of(name)};
    for (const rc_sql_table *table = session->tables; table; table = table->next)
        rc_suggestion_offer(&suggestion, table->name);
    bool optional = select->optional;
    if (!optional || (suggestion.best && suggestion.distance == 1))
        rc_sql_fault(session, optional ? ROWCAST_WARNING : ROWCAST_ERROR, ROWCAST_CODE_SOURCE,
                     "the database has no table named %s%s", rc_quote(suggestion.wrong).text,
                     rc_suggestion_phrase(&suggestion).text);
    return NULL;
}

const char *rc_sql_skip_filler(const char *sql, const char *marks)
{
    for (;;) {
        const char *close = strncmp(sql, "/*", 2) == 0 ? strstr(sql + 2, "*/") : NULL;
        if (close)
            sql = close + 2;
        else if (strncmp(sql, "--", 2) == 0 || sql[0] == '#')
            sql += strcspn(sql, "\n");
        else if (rc_is_space(*sql) || (*sql && strchr(marks, *sql)))
            sql++;
        else
            return sql;
    }
}

static bool is_select(const char *query)
{
    query = rc_sql_skip_filler(query, "(");
    rc_text word = {query, 0};
    while (rc_lower(query[word.length]) >= 'a' && rc_lower(query[word.length]) <= 'z')
        word.length++;
    return rc_text_is_caseless(word, "select") || rc_text_is_caseless(word, "with") ||
           rc_text_is_caseless(word, "values");
}

void rc_sql_resolve(rc_sql_session *session)
{
    for (size_t i = 0; i < session->task_count; i++) {
        rc_sql_task *task = session->current = &session->tasks[i];
        const char *query = task->select->query;
        const rc_sql_table *table = query ? NULL : find_table(session, task->select);
        if (table) {
            task->kind = table->kind;
            task->table = rc_sql_quote(session, table->name);
        } else if (query && is_select(query)) {
            task->kind = RC_SQL_QUERY;
        } else if (query) {
            rc_sql_fault(session, ROWCAST_ERROR, ROWCAST_CODE_SOURCE, RC_SQL_ONLY_SELECT);
        }
    }
    session->current = NULL;
}

/* Statements ------------------------------------------------------------------------------- */

static const char *keep(rc_sql_session *session, rc_buffer *text)
{
    const char *kept =
        text->failed ? NULL : rc_arena_text(&session->arena, rc_buffer_text(text), text->size);
    rc_buffer_free(text);
    return rc_sql_got(session, kept) && !rc_sql_failed(session) ? kept : "";
}

const char *rc_sql_format(rc_sql_session *session, const char *format, ...)
{
    rc_buffer text = {.heap = session->reading->heap};
    va_list arguments;
    va_start(arguments, format);
    rc_buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    return keep(session, &text);
}

const char *rc_sql_quote(rc_sql_session *session, const char *name)
{
    rc_buffer text = {.heap = session->reading->heap};
    rc_buffer_puts(&text, "`");
    for (; *name; name++)
        rc_buffer_append(&text, *name == '`' ? "``" : name, *name == '`' ? 2 : 1);
    rc_buffer_puts(&text, "`");
    return keep(session, &text);
}

const char *rc_sql_take(rc_sql_session *session)
{
    return keep(session, &session->sql);
}

/* Rows ------------------------------------------------------------------------------------- */

rc_cell rc_sql_checked_text(rc_text text)
{
    if (text.length > RC_MAX_VALUE)
        return rc_cell_of(rc_text_of(RC_TOO_LONG), RC_FORM_BROKEN);
    size_t valid = rc_utf8_valid_prefix(text);
    if (valid == text.length)
        return rc_cell_of(text, RC_FORM_QUOTED);
    return rc_cell_of(rc_text_of(text.data[valid] ? "the value holds bytes that are not UTF-8"
                                                  : "the value holds a NUL byte"),
                      RC_FORM_BROKEN);
}

/** False once the load should stop. */
static bool step_progress(rc_sql_session *session)
{
    uint64_t bytes = RC_MIN(session->bytes - session->counted, session->expected);
    session->counted = session->bytes;
    session->expected -= bytes;
    return rc_progress_step(session->reading->progress, bytes);
}

bool rc_sql_begin(rc_sql_session *session, size_t column_count)
{
    session->cells = RC_NEW(&session->arena, rc_cell, column_count);
    session->row = (rc_row){.cells = session->cells, .count = column_count};
    session->bytes = session->counted = 0;
    session->begun = true;
    return rc_sql_got(session, session->cells);
}

bool rc_sql_emit(rc_sql_session *session)
{
    const rc_select *select = session->current->select;
    rc_row *row = &session->row;
    /* A view can give rows without end. */
    session->bytes += row->count;
    if (RC_UNLIKELY(session->bytes > RC_MAX_SOURCE))
        return rc_sql_fail(session, ROWCAST_CODE_LIMIT, RC_TOO_LARGE);
    if (row->number % 256 == 0 && !step_progress(session))
        return rc_report_fail(&session->failure, ROWCAST_CANCELLED);
    bool more = select->row(select->context, row);
    row->line = ++row->number;
    return more;
}

void rc_sql_end(rc_sql_session *session, bool whole)
{
    const rc_select *select = session->begun ? session->current->select : NULL;
    if (select && select->end)
        select->end(select->context, whole);
    session->begun = false;
}

/* Attempts --------------------------------------------------------------------------------- */

static void run(rc_sql_session *session, const rc_select *selects, size_t count)
{
    session->tasks = RC_NEW(&session->arena, rc_sql_task, count);
    if (!rc_sql_got(session, session->tasks))
        return;
    session->task_count = count;
    for (size_t i = 0; i < count; i++)
        session->tasks[i] = (rc_sql_task){&selects[i], .faults = {.heap = session->reading->heap}};
    if (session->server)
        rc_mysql_run(session);
    else
        rc_sqlite_run(session);
    rc_progress_step(session->reading->progress, session->expected);
}

bool rc_sql_read(const rc_reading *reading, const rc_server *server, const rc_place *place,
                 const rc_select *selects, size_t count)
{
    for (int attempt = 1;; attempt++) {
        rc_sql_session session = {reading,
                                  server,
                                  *place,
                                  .arena = {.heap = reading->heap},
                                  .sql = {.heap = reading->heap},
                                  .failure = {.heap = reading->heap}};
        if (server)
            session.place.file = server->name;
        run(&session, selects, count);
        bool sound = !rc_sql_failed(&session);
        bool last = !session.spoiled || attempt == ATTEMPTS;
        if (last)
            rc_report_merge(selects[0].report, &session.failure);
        for (size_t i = 0; last && i < count; i++) {
            if (sound)
                rc_report_merge(selects[i].report, &session.tasks[i].faults);
            else
                rc_report_fail(selects[i].report, session.failure.status);
        }
        for (size_t i = 0; i < session.task_count; i++)
            rc_report_clear(&session.tasks[i].faults);
        rc_report_clear(&session.failure);
        rc_arena_free(&session.arena);
        if (last)
            return sound;
    }
}
