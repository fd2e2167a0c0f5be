/* Finding the records in JSON and JSON Lines. What is inside a record is the binder's business. */
#include "base/loose.h"
#include "read/read.h"
#include "read/split.h"
#include "record/json_binding.h"
#include "record/json_quick.h"
#include "record/route.h"

/** How records follow one another. */
typedef enum run_layout { ELEMENTS, MEMBERS, LINES } run_layout;

/** The records of one array, object or file of lines. */
typedef struct run {
    run_layout layout;
    uint32_t depth;
    rc_text name; /**< Of the member that holds an array, for `@from(name)`. */
} run;

typedef struct reader {
    rc_binder binder;
    rc_json json;
    run run;
    rc_position line; /**< In JSON Lines: where the latest record starts. */
} reader;

static const rc_text no_name = {NULL, 0};

static const rc_slot *record_slot(const reader *self)
{
    return self->binder.table->shape->slots;
}

static bool open_reader(reader *self, rc_job *job, rc_input *input)
{
    rc_json_open(&self->json, input, &self->binder.scratch);
    self->line = rc_json_position(&self->json);
    return rc_binder_open(&self->binder, job, NULL);
}

/** Lets go of the text so far. Nothing may point into it, or into a token. */
static void release(reader *self)
{
    rc_json_release(&self->json);
    if (self->binder.scratch.blocks)
        rc_arena_reset(&self->binder.scratch);
}

/** Passes over the next value, of any size, in little memory. */
static void pass_over(reader *self)
{
    rc_json *json = &self->json;
    rc_json_kind kind = rc_json_value(json).kind;
    rc_json_token name;
    while (kind == RC_JSON_OBJECT ? rc_json_member(json, &name)
                                  : kind == RC_JSON_ARRAY && rc_json_element(json)) {
        release(self);
        pass_over(self);
    }
}

/* Records ---------------------------------------------------------------------------------- */

/** Reads the record that starts with `token`, or else next. If `is_key`, `name` is its key. */
static void read_record(reader *self, const rc_json_token *token, rc_position position,
                        rc_text name, bool is_key)
{
    rc_binder *binder = &self->binder;
    rc_frame *record = rc_record_begin(binder, position);
    if (record) {
        binder->name = name;
        if (token)
            rc_put_json(binder, &self->json, record, record_slot(self), token);
        else
            rc_put_json_next(binder, &self->json, record, record_slot(self));
        if (RC_UNLIKELY(self->json.fault)) {
            rc_record_abandon(binder);
            return;
        }
        if (is_key)
            rc_record_file_under(binder, name);
    }
    if (RC_UNLIKELY(!record || !rc_record_end(binder)))
        rc_json_run_out_of_memory(&self->json);
}

static void read_element(reader *self)
{
    if (RC_LIKELY(*self->json.at == '{')) {
        read_record(self, NULL, rc_json_position(&self->json), self->run.name, false);
        return;
    }
    rc_json_token token = rc_json_value(&self->json);
    if (token.kind > RC_JSON_NULL)
        read_record(self, &token, token.position, self->run.name, false);
}

static RC_COLD void refuse_member(reader *self, const rc_json_token *name, rc_json_kind kind)
{
    const char *type = self->binder.table->info->type->name;
    self->binder.at = name->position;
    if (rc_names_find(record_slot(self)->names, name->text) >= 0)
        rc_bad_source(&self->binder, ROWCAST_ERROR, ROWCAST_CODE_LAYOUT,
                      "%s is a field of %s, but stands where a record's key should; if the file "
                      "is one record, give the source path: \".\"",
                      rc_quote(name->text).text, type);
    else if (kind == RC_JSON_ARRAY)
        rc_bad_source(&self->binder, ROWCAST_ERROR, ROWCAST_CODE_LAYOUT,
                      "%s holds an array, not one %s; if the records are in it, lead there with "
                      "the source's path: option",
                      rc_quote(name->text).text, type);
    else
        rc_bad_source(&self->binder, ROWCAST_ERROR, ROWCAST_CODE_LAYOUT,
                      "%s holds a plain value, not one %s; say where the records are with the "
                      "source's path: option, or give the field that takes the value @value",
                      rc_quote(name->text).text, type);
}

static void read_member(reader *self)
{
    rc_json *json = &self->json;
    rc_json_token name;
    if (!rc_json_member(json, &name))
        return;
    rc_json_token token = rc_json_value(json);
    if (token.kind == RC_JSON_FAULT)
        return;
    if (RC_UNLIKELY(rc_text_is(name.text, "$schema"))) {
        rc_json_skip(json, token);
    } else if (token.kind == RC_JSON_OBJECT || record_slot(self)->value) {
        read_record(self, &token, name.position, name.text, true);
    } else if (token.kind != RC_JSON_NULL) {
        if (!rc_is_ignored_name(self->binder.table->info, name.text))
            refuse_member(self, &name, token.kind);
        rc_json_skip(json, token);
    }
}

/* Runs of records -------------------------------------------------------------------------- */

/** Reports a syntax error in JSON Lines and goes on, since each line stands alone. */
static RC_COLD void recover(reader *self)
{
    rc_json *json = &self->json;
    rc_binder *binder = &self->binder;
    if (json->fault_code != ROWCAST_CODE_SYNTAX || json->input->state > RC_INPUT_ENDED)
        return;
    const char *fault = json->fault;
    uint64_t offset = json->fault_offset;
    binder->at = json->fault_position;
    rc_json_recover(json);
    if (*json->at && rc_json_offset(json) == offset) {
        fault = "this record is not closed before the next one starts";
        binder->at = self->line;
    }
    rc_bad_source(binder, ROWCAST_ERROR, ROWCAST_CODE_SYNTAX, "%s", fault);
}

static bool has_line(reader *self)
{
    rc_json *json = &self->json;
    if (RC_UNLIKELY(rc_json_peek(json) == ','))
        rc_json_stop(json, ROWCAST_CODE_SYNTAX,
                     "JSON Lines has no commas between its records; remove them, or put [ and ] "
                     "around the file");
    if (RC_UNLIKELY(json->fault))
        recover(self);
    self->line = rc_json_position(json);
    return *json->at != '\0';
}

/** Steps to the start of the run's next record. */
static bool has_record(reader *self)
{
    switch (self->run.layout) {
    case ELEMENTS: return rc_json_element_quickly(&self->json);
    case MEMBERS: return rc_json_has_member(&self->json);
    default: return has_line(self);
    }
}

static bool read_until(void *context, rc_cursor *cursor, uint64_t until, bool moved)
{
    reader *self = context;
    rc_json *json = &self->json;
    if (moved) {
        rc_json_resume(json, cursor->position, self->run.depth);
        if (!has_record(self))
            return false;
    }
    while (rc_json_offset(json) < until) {
        rc_json_release(json);
        if (self->run.layout == MEMBERS)
            read_member(self);
        else
            read_element(self);
        if (!has_record(self))
            return false;
    }
    *cursor = (rc_cursor){rc_json_offset(json), rc_json_position(json)};
    return true;
}

static rc_binder *open_helper(void *helper, const void *lead, rc_job *job, rc_input *input)
{
    reader *self = helper;
    self->run = ((const reader *)lead)->run;
    return open_reader(self, job, input) ? &self->binder : NULL;
}

static void close_helper(void *helper)
{
    rc_binder_close(&((reader *)helper)->binder);
}

static const char *guess_record(const void *lead, rc_text text)
{
    if (((const reader *)lead)->run.layout != LINES)
        return rc_json_guess_item(text);
    const char *found = strstr(text.data, "\n{");
    return found ? found + 1 : NULL;
}

static const rc_splitter splitter = {sizeof(reader), open_helper, close_helper, guess_record,
                                     read_until};

static void read_run(reader *self, run_layout layout, rc_text name)
{
    rc_json *json = &self->json;
    rc_buffer kept = {.heap = self->binder.arena.heap};
    if (name.length && !rc_buffer_append(&kept, name.data, name.length))
        rc_json_run_out_of_memory(json);
    self->run = (run){layout, json->depth, {kept.data, kept.size}};
    if (has_record(self))
        rc_split(&splitter, self, &self->binder, json->input,
                 (rc_cursor){rc_json_offset(json), rc_json_position(json)});
    rc_buffer_free(&kept);
    if (self->binder.segment->report.status >= ROWCAST_ERROR_MEMORY)
        rc_json_run_out_of_memory(json);
}

/* Where the records are -------------------------------------------------------------------- */

static bool names_the_key(const rc_meaning *meaning)
{
    return meaning->plain && meaning->plain->field->flags & ROWCAST_FIELD_KEY;
}

typedef enum object_kind { ONE_RECORD, KEYED_RECORDS, UNCLEAR } object_kind;

/** Tells what the object that has just been entered is, by its first member that is not ignored. */
static object_kind judge_object(reader *self)
{
    rc_json *json = &self->json;
    rc_binder *binder = &self->binder;
    rc_json_mark start = rc_json_here(json);
    rc_json_token name;
    const rc_meaning *meaning = NULL;
    while (rc_json_member(json, &name) && rc_json_peek(json) != '{') {
        meaning = rc_resolve(binder, &binder->scratch, record_slot(self), name.text, RC_MEMBERS);
        if (!meaning || meaning->verdict != RC_UNKNOWN ||
            !rc_is_ignored_name(binder->table->info, name.text))
            break;
        rc_json_skip(json, rc_json_value(json));
    }
    rc_json_return(json, start);
    if (!meaning || meaning->verdict == RC_UNKNOWN)
        return KEYED_RECORDS;
    if (!record_slot(self)->value)
        return ONE_RECORD;
    if (!names_the_key(meaning))
        return KEYED_RECORDS;
    binder->at = name.position;
    rc_bad_source(binder, ROWCAST_ERROR, ROWCAST_CODE_AMBIGUOUS,
                  "%s could be the key field of one record, or the key of a record whose @value "
                  "follows; for one record, give the source path: \".\", or put it in an array",
                  rc_quote(name.text).text);
    return UNCLEAR;
}

/** Reads the next value, which holds records or is one. True if it was an object, and one. */
static bool read_records(reader *self, rc_text name, bool is_record)
{
    rc_json_token token = rc_json_value(&self->json);
    if (token.kind == RC_JSON_ARRAY) {
        read_run(self, ELEMENTS, name);
        return false;
    }
    if (token.kind <= RC_JSON_NULL)
        return false;
    is_record |=
        token.kind != RC_JSON_OBJECT || self->binder.table->info->flags & ROWCAST_TABLE_SINGLETON;
    object_kind kind = is_record ? ONE_RECORD : judge_object(self);
    if (kind == ONE_RECORD)
        read_record(self, &token, token.position, name, false);
    else if (kind == KEYED_RECORDS)
        read_run(self, MEMBERS, no_name);
    else
        rc_json_skip(&self->json, token);
    return kind != KEYED_RECORDS && token.kind == RC_JSON_OBJECT;
}

/** Looks in the next value for what is left of the path, after `matched` steps. */
static void follow_path(reader *self, rc_text path, size_t matched)
{
    rc_json *json = &self->json;
    rc_json_kind kind = rc_json_value(json).kind;
    if (kind > RC_JSON_NULL && kind < RC_JSON_ARRAY)
        rc_note_path_step(self->binder.segment, matched, false);
    while (kind == RC_JSON_ARRAY && rc_json_element(json)) {
        release(self);
        follow_path(self, path, matched);
    }
    rc_text step = rc_text_take_until(&path, '/');
    bool is_any = rc_text_is(step, "*");
    for (rc_json_token name; kind == RC_JSON_OBJECT && rc_json_member(json, &name); release(self)) {
        char first = rc_json_peek(json);
        /* To `*`, a plain value lies off the path, unless it can be a record. */
        bool matches =
            is_any ? first == '{' || first == '[' || (!path.length && record_slot(self)->value)
                   : rc_text_equal(name.text, step) || rc_names_match(name.text, step);
        bool is_schema = rc_text_is(name.text, "$schema");
        if (!matches || is_schema) {
            if (!is_schema)
                rc_note_path_step(self->binder.segment, matched, false);
            pass_over(self);
            continue;
        }
        rc_note_path_step(self->binder.segment, matched, true);
        if (path.length)
            follow_path(self, path, matched + 1);
        else
            read_records(self, name.text, false);
    }
}

/** Whether an object fills the first line and another follows, which only JSON Lines allows. */
static bool starts_like_lines(const rc_json *json)
{
    size_t length = strcspn(json->at, "\r\n");
    rc_text line = rc_text_trim((rc_text){json->at, length});
    line.length -= line.data[line.length - 1] == ',';
    const char *next = json->at + length + strspn(json->at + length, " \t\r\n");
    return line.data[line.length - 1] == '}' && *next == '{';
}

static void read_root(reader *self)
{
    rc_json *json = &self->json;
    const rc_job *job = self->binder.job;
    rc_text path = rc_text_of(job->source->path ? job->source->path : "");
    char first = rc_json_peek(json);
    bool is_lines =
        job->format == ROWCAST_FORMAT_JSONL || (first == '{' && starts_like_lines(json));
    bool is_record = rc_text_is(path, ".");
    if (!is_lines && !first && json->input->state == RC_INPUT_ENDED) {
        rc_json_stop(json, ROWCAST_CODE_SYNTAX, "the file is empty; write [] for no records");
    } else if (!is_lines && first && first != '[' && first != '{') {
        rc_json_stop(json, ROWCAST_CODE_SYNTAX, "expected \"[\" or \"{\" at the start of the JSON");
    } else if (path.length && !is_record) {
        for (bool more = first; more; more = is_lines && has_line(self))
            follow_path(self, path, 0);
    } else if (is_lines && first == '[' && !record_slot(self)->value) {
        while (rc_json_peek(json))
            read_records(self, no_name, true);
    } else if (is_lines || (read_records(self, no_name, is_record) && rc_json_peek(json) == '{')) {
        read_run(self, LINES, no_name);
    }
    rc_json_finish(json);
}

void rc_read_json(rc_job *job, rc_input *input)
{
    reader self;
    if (!open_reader(&self, job, input))
        return;
    read_root(&self);
    rc_segment *segment = self.binder.segment;
    segment->lossy |= !rc_json_report(&self.json, &job->report, &job->place);
    rc_binder_close(&self.binder);
}
