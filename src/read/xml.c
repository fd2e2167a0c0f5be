/* Finding the records of an XML file. */
#include "read/read.h"
#include "read/xml_walk.h"

/** How many bytes are read before the rows are sized for the whole file. */
#define SAMPLE ((uint64_t)64 << 10)

typedef struct reader {
    rc_xml_walk walk;
    rc_binder binder;
    const rc_slot *record;
    bool has_path;
    bool is_singleton;
    bool is_sized;
    size_t record_depth;
    rc_text steps[RC_MAX_DEPTH];
    const char *matches[RC_MAX_DEPTH]; /**< The name that last matched each step. */
} reader;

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
    rc_segment *segment = self->binder.segment;
    rc_text step = self->steps[index];
    rc_text prefix = rc_text_take_until(&step, ':');
    step = step.length ? step : prefix;
    if (!rc_text_is(step, "*") && !rc_names_match(step, rc_text_of(name))) {
        segment->path_passed_names |= index == segment->path_matched;
        return false;
    }
    if (index == segment->path_matched) {
        segment->path_matched++;
        segment->path_passed_names = false;
    }
    self->matches[index] = name;
    return true;
}

/** The key field that a node's name stands for, or NULL. */
static const rc_slot *key_named_by(reader *self, const rc_node *node)
{
    rc_binder *binder = &self->binder;
    const rc_meaning *meaning =
        rc_resolve(binder, &self->walk.arena, self->record, rc_text_of(node->name), RC_MARKUP);
    for (size_t i = 0; meaning && i < binder->table->info->key.field_count; i++)
        if (meaning->plain == rc_key_slot(binder->table, i))
            return meaning->plain;
    return NULL;
}

static void refuse_root(reader *self, const rc_node *key)
{
    self->binder.at = key->position;
    rc_bad_source(&self->binder, ROWCAST_ERROR, ROWCAST_CODE_AMBIGUOUS,
                  "the root element has the key %s, so it could be a record itself; give the "
                  "source path: \".\" if it is, or path: \"*\" if its children are",
                  rc_quote(rc_text_of(key->name)).text);
    rc_sax_stop(&self->walk.sax);
}

static rc_xml_choice choose(rc_xml_walk *walk, const rc_node *element, size_t depth)
{
    reader *self = (reader *)walk;
    if (self->has_path && depth && !matches_step(self, element->name, depth - 1))
        return RC_XML_SKIP;
    if (depth == self->record_depth)
        return RC_XML_TAKE;
    for (const rc_node *child = element->first; child && !self->has_path; child = child->next)
        if (child->kind == RC_NODE_ATTRIBUTE && !walk->sax.stopped && key_named_by(self, child))
            refuse_root(self, child);
    return RC_XML_ENTER;
}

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

/** Whether a child of the root is the root's key, and so cannot be a record. */
static bool is_key_of_root(reader *self, const rc_node *element)
{
    if (self->has_path || element->first || self->record->value)
        return false;
    const rc_slot *key = key_named_by(self, element);
    return key && key->field->from != ROWCAST_FROM_NAME;
}

static void take_record(rc_xml_walk *walk, rc_node *element)
{
    reader *self = (reader *)walk;
    if (self->record_depth && !self->is_singleton && rc_node_is_empty(element))
        return;
    if (is_key_of_root(self, element)) {
        refuse_root(self, element);
        return;
    }
    put_record(self, element);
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

void rc_read_xml(rc_job *job, rc_input *input)
{
    const char *path = job->source->path;
    reader self = {.walk = {.choose = choose, .take = take_record},
                   .record = job->plan->shape->slots,
                   .has_path = path != NULL,
                   .is_singleton = job->table->flags & ROWCAST_TABLE_SINGLETON};
    if (path) {
        split_path(&self, rc_text_of(path));
    } else if (self.is_singleton) {
        self.walk.take = take_root;
    } else {
        self.record_depth = 1;
        self.walk.stray = warn_of_text;
    }
    if (!rc_binder_open(&self.binder, job, NULL))
        return;
    if (!rc_xml_walk_input(&self.walk, input))
        self.binder.segment->lossy = true;
    rc_binder_close(&self.binder);
}
