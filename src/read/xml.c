/* Finding the records of an XML file. */
#include "base/loose.h"
#include "read/read.h"
#include "read/split.h"
#include "read/xml_walk.h"

/** How many bytes are read before the rows are sized for the whole file. */
#define SAMPLE ((uint64_t)64 << 10)

/** A run is split only once it has gone on for this long, since a file may hold many short ones. */
#define LONG_RUN ((uint64_t)128 << 10)

#define NEVER UINT64_MAX

/** The children of one element, at the depth of the records. */
typedef struct run {
    rc_xml_ancestors ancestors;
    char tag[64];    /**< How one of them starts: `<` and its name, cut short if need be. */
    uint32_t column; /**< Where that one starts. */
} run;

typedef struct reader {
    rc_xml_walk walk;
    rc_binder binder;
    const rc_slot *record;
    const rc_slot *root_field; /**< The root has it, and is the record if no child is. */
    bool has_path;
    bool is_singleton;
    bool is_sized;
    bool has_suggested;
    size_t record_depth;
    rc_text steps[RC_MAX_DEPTH];
    const char *matches[RC_MAX_DEPTH]; /**< The name that last matched each step. */

    bool is_helper;
    bool is_in_run;  /**< A record has been met since the last of its ancestors began. */
    bool has_left;   /**< The parse has gone past the end of `shared`. */
    bool has_paused; /**< It stopped at `cursor`, in `paused`. */
    bool is_whole;   /**< It got to the end of the document. */
    uint64_t until;  /**< It pauses at the run's first element from here on. */
    rc_cursor cursor;
    run paused;
    run shared; /**< The run that is being split. Helpers read it. */
} reader;

/* Where the records are -------------------------------------------------------------------- */

static void split_path(reader *self, rc_text path)
{
    self->record_depth = 0;
    while (path.length && self->record_depth < RC_MAX_DEPTH) {
        rc_text step = rc_text_take_until(&path, '/');
        if (step.length && !rc_text_is(step, "."))
            self->steps[self->record_depth++] = step;
    }
}

static bool matches_step(reader *self, const char *name, size_t index)
{
    if (RC_LIKELY(self->matches[index] == name))
        return true;
    rc_text step = self->steps[index];
    rc_text prefix = rc_text_take_until(&step, ':');
    step = step.length ? step : prefix;
    bool matches = rc_text_is(step, "*") || rc_names_match(step, rc_text_of(name));
    rc_note_path_step(self->binder.segment, index, matches);
    if (matches)
        self->matches[index] = name;
    return matches;
}

/** The field that a node's name stands for, or NULL. */
static const rc_slot *field_named_by(reader *self, const rc_node *node)
{
    const rc_meaning *meaning = rc_resolve(&self->binder, &self->walk.arena, self->record,
                                           rc_text_of(node->name), RC_MARKUP);
    return meaning ? meaning->plain : NULL;
}

/** The same, if it is a key. */
static const rc_slot *key_named_by(reader *self, const rc_node *node)
{
    const rc_slot *field = field_named_by(self, node);
    for (size_t i = 0; i < self->binder.table->info->key.field_count; i++)
        if (field == rc_key_slot(self->binder.table, i))
            return field;
    return NULL;
}

/** With its file's name for a key, a record needs no other, so any field shows where it is. */
static bool is_field_of_file(reader *self, const rc_node *node)
{
    const rc_table_plan *table = self->binder.table;
    return table->info->key.field_count == 1 &&
           rc_key_slot(table, 0)->field->from == ROWCAST_FROM_FILE && field_named_by(self, node);
}

static void refuse_root(reader *self, rc_position position, const char *name)
{
    self->binder.at = position;
    rc_bad_source(&self->binder, ROWCAST_ERROR, ROWCAST_CODE_AMBIGUOUS,
                  "the root element has the field %s, so it could be a record itself; give the "
                  "source path: \".\" if it is, or path: \"*\" if its children are",
                  rc_quote(rc_text_of(name)).text);
    rc_sax_stop(&self->walk.sax);
}

static void begin_run(reader *self)
{
    const rc_reading *reading = self->binder.job->reading;
    self->is_in_run = true;
    bool is_large = reading->part_size || self->walk.input->limit >= RC_LARGE_FILE;
    if (is_large && reading->threads != 1 && rc_xml_walk_can_resume(&self->walk))
        self->until = rc_xml_walk_offset(&self->walk) + (reading->part_size ? 0 : LONG_RUN);
}

static void leave_run(reader *self)
{
    self->is_in_run = false;
    self->has_left = true;
    self->until = NEVER;
    if (self->is_helper)
        rc_sax_stop(&self->walk.sax);
}

/** A walk that resumes starts a new table of names. */
static bool needs_fresh_start(const reader *self)
{
    return self->walk.is_crowded && rc_xml_walk_can_resume(&self->walk);
}

static RC_COLD bool pause_at(reader *self, const rc_node *element)
{
    rc_text tag = rc_xml_walk_tag(&self->walk);
    self->cursor = (rc_cursor){rc_xml_walk_offset(&self->walk) - tag.length, element->position};
    if (self->cursor.offset < self->until && !needs_fresh_start(self))
        return false;
    self->has_paused = true;
    self->paused = (run){.ancestors = self->walk.entered, .column = element->position.column};
    for (size_t i = 0; i < RC_MIN(tag.length, sizeof self->paused.tag - 1); i++) {
        if (rc_is_space(tag.data[i]))
            break;
        self->paused.tag[i] = tag.data[i];
    }
    rc_sax_stop(&self->walk.sax);
    return true;
}

static rc_xml_choice choose(rc_xml_walk *walk, const rc_node *element, size_t depth)
{
    reader *self = (reader *)walk;
    if (depth < self->record_depth)
        leave_run(self);
    else if (((self->until != NEVER && rc_xml_walk_offset(walk) > self->until) ||
              needs_fresh_start(self)) &&
             pause_at(self, element))
        return RC_XML_SKIP;
    if (self->has_path && depth && !matches_step(self, element->name, depth - 1))
        return RC_XML_SKIP;
    if (depth == self->record_depth) {
        if (!self->is_in_run)
            begin_run(self);
        return RC_XML_TAKE;
    }
    for (const rc_node *child = element->first; child && !self->has_path; child = child->next) {
        if (child->kind != RC_NODE_ATTRIBUTE || walk->sax.stopped)
            continue;
        if (key_named_by(self, child))
            refuse_root(self, child->position, child->name);
        else if (is_field_of_file(self, child))
            self->root_field = field_named_by(self, child);
    }
    return RC_XML_ENTER;
}

/* Records ---------------------------------------------------------------------------------- */

static void put_record(reader *self, rc_node *element)
{
    rc_binder *binder = &self->binder;
    rc_frame *frame = rc_record_begin(binder, element->position);
    if (frame) {
        if (frame->shape->visits[RC_FROM].count)
            binder->name = rc_text_of(element->name);
        rc_put_node(binder, frame, self->record, element);
    }
    if (!frame || !rc_record_end(binder))
        rc_sax_stop(&self->walk.sax);
}

/** Whether a child of the root is the root's own field, and so cannot be a record. */
static bool is_field_of_root(reader *self, const rc_node *element)
{
    if (self->has_path || element->first || self->record->value)
        return false;
    const rc_slot *key = key_named_by(self, element);
    return key ? key->field->from != ROWCAST_FROM_NAME : is_field_of_file(self, element);
}

/** An element that is no record, for want of a key, may be the one that holds them. */
static RC_COLD void suggest_path(reader *self, const rc_node *element)
{
    const rc_node *child = rc_node_first_element(element);
    const rc_node *key = child ? child->first : NULL;
    while (key && !key_named_by(self, key))
        key = key->next;
    if (!key || rc_node_names_field(&self->binder, self->record, element))
        return;
    self->has_suggested = true;
    self->binder.at = element->position;
    rc_bad_source(&self->binder, ROWCAST_WARNING, ROWCAST_CODE_LAYOUT,
                  "if the records are inside this element, give the source path: \"%s/%s\"",
                  element->name, child->name);
}

/** An `xsi:type` alone is a value only if a field asks for it. */
static bool is_empty(const reader *self, const rc_node *element)
{
    if (element->cell.length || rc_node_has_parts(element))
        return false;
    return !element->first || rc_names_find_exact(self->record->names, rc_text_of("xsi:type")) < 0;
}

static void take_record(rc_xml_walk *walk, rc_node *element)
{
    reader *self = (reader *)walk;
    if (self->record_depth && !self->is_singleton && is_empty(self, element))
        return;
    if (is_field_of_root(self, element)) {
        refuse_root(self, element->position, element->name);
        return;
    }
    put_record(self, element);
    if (RC_UNLIKELY(!self->binder.has_key) && !self->has_path && !self->has_suggested)
        suggest_path(self, element);
    const rc_input *input = walk->input;
    if (RC_UNLIKELY(!self->is_sized && input->offset >= SAMPLE)) {
        self->is_sized = true;
        rc_binder_expect(&self->binder, input->offset, input->limit);
    }
}

/** A singleton is the root if that names a field, and else the root's child. */
static void take_root(rc_xml_walk *walk, rc_node *root)
{
    reader *self = (reader *)walk;
    if (rc_node_names_field(&self->binder, self->record, root) ||
        (self->record->value && root->cell.length)) {
        put_record(self, root);
        return;
    }
    rc_node *last = NULL;
    bool has_record = false;
    for (rc_node *child = root->first; child && !walk->sax.stopped; child = child->next) {
        if (child->kind != RC_NODE_ELEMENT)
            continue;
        last = child;
        has_record |= !rc_node_is_empty(child);
        if (!rc_node_is_empty(child))
            put_record(self, child);
    }
    if (last && !has_record)
        put_record(self, last);
}

/** Text among the records may be one that has lost its `<`. */
static void warn_of_text(rc_xml_walk *walk, rc_text text, rc_position position)
{
    (void)text;
    reader *self = (reader *)walk;
    self->binder.at = position;
    rc_warn_unknown(&self->binder, self->record, rc_text_of("#text"));
}

static bool open_reader(reader *self, rc_job *job)
{
    const char *path = job->source->path;
    *self = (reader){.walk = {.choose = choose, .take = take_record},
                     .record = job->plan->shape->slots,
                     .has_path = path != NULL,
                     .is_singleton = job->table->flags & ROWCAST_TABLE_SINGLETON,
                     .until = NEVER};
    if (path) {
        split_path(self, rc_text_of(path));
    } else if (self->is_singleton) {
        self->walk.take = take_root;
    } else {
        self->record_depth = 1;
        self->walk.stray = warn_of_text;
    }
    return rc_binder_open(&self->binder, job, NULL);
}

static void close_reader(void *context)
{
    reader *self = context;
    rc_binder_close(&self->binder);
    rc_xml_walk_close(&self->walk);
}

/* Splitting -------------------------------------------------------------------------------- */

static rc_binder *open_helper(void *helper, const void *lead, rc_job *job, rc_input *input)
{
    reader *self = helper;
    if (!open_reader(self, job))
        return NULL;
    self->is_helper = self->is_sized = true;
    self->shared = ((const reader *)lead)->shared;
    self->walk.input = input;
    return &self->binder;
}

/** Prefers a tag that is indented as a record was, and then one that is named as it was. */
static const char *guess_record(const void *lead, rc_text text)
{
    const run *sample = &((const reader *)lead)->shared;
    size_t length = strlen(sample->tag);
    const char *end = text.data + text.length;
    const char *indented = NULL;
    const char *named = NULL;
    for (const char *at = text.data; (at = memchr(at, '<', (size_t)(end - at))); at++) {
        bool is_named = strncmp(at, sample->tag, length) == 0 && strchr(" \t\r\n/>", at[length]);
        bool is_indented = (size_t)(at - text.data) >= sample->column &&
                           *(at - sample->column) == '\n' && !strchr("/!?", at[1]);
        if (is_named && (is_indented || sample->column > RC_PADDING))
            return at;
        named = !named && is_named ? at : named;
        indented = !indented && is_indented && sample->column > 1 ? at : indented;
    }
    return indented ? indented : named;
}

static bool read_until(void *context, rc_cursor *cursor, uint64_t until, bool moved)
{
    (void)moved;
    reader *self = context;
    self->is_in_run = true;
    self->has_left = false;
    self->until = until;
    do {
        self->is_whole = rc_xml_walk_resume(&self->walk, self->walk.input, &self->shared.ancestors,
                                            cursor->offset, cursor->position);
        if (!self->has_paused || self->has_left)
            return false;
        self->has_paused = false;
        *cursor = self->cursor;
    } while (cursor->offset < until);
    return true;
}

void rc_read_xml(rc_job *job, rc_input *input)
{
    static const rc_splitter splitter = {sizeof(reader), open_helper, close_reader, guess_record,
                                         read_until};
    reader self;
    if (!open_reader(&self, job))
        return;
    self.is_whole = rc_xml_walk_start(&self.walk, input);
    while (self.has_paused) {
        self.has_paused = false;
        self.is_sized = true;
        self.shared = self.paused;
        rc_split(&splitter, &self, &self.binder, input, self.cursor);
    }
    rc_segment *segment = self.binder.segment;
    /* After a fresh start, helpers may have been the only ones to match the last step. */
    if (segment->count)
        rc_note_path_step(segment, self.record_depth - 1, true);
    if (self.root_field && self.is_whole && !segment->count && !segment->report.count)
        refuse_root(&self, (rc_position){1, 1}, self.root_field->name);
    segment->lossy |= !self.is_whole;
    close_reader(&self);
}
