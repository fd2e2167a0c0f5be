/* Finding where the records are in JSON and XML: the tables, and one record for all the rest. */
#include "infer/infer.h"

#define DEEPEST 6

typedef struct search {
    rc_store *store;
    const rc_finding *place;
    rc_findings *found;
} search;

/** Whether a name would say nothing of what a table holds. */
static bool is_vague(rc_store *store, rc_text name)
{
    rc_text words = rc_singular(store, rc_words_of(store, name));
    return words.length < 2 || rc_word_is_in(words, "data root record row entry list value result "
                                                    "table object element node content");
}

static rc_finding *add_finding(const search *self, const char *path, rc_text name, rc_data records)
{
    rc_finding *finding = RC_MAKE(self->store, rc_finding, 1);
    *finding = *self->place;
    finding->source.path = path;
    finding->records = records;
    if (!is_vague(self->store, name))
        finding->title = name;
    return *RC_PUSH(self->store, *self->found) = finding;
}

/** NULL if a path cannot lead to this member alone. */
static const char *path_to(const search *self, const char *path, const rc_member *member)
{
    const char *name = rc_store_text(self->store, member->name);
    if (!*name || member->has_twin || strpbrk(name, "/*@") || strcmp(name, ".") == 0 ||
        strcmp(name, "$schema") == 0)
        return NULL;
    return path ? rc_store_printf(self->store, "%s/%s", path, name) : name;
}

/** What the members of a node say about it. */
typedef struct census {
    size_t plain;   /**< Single values, but for those that only describe the file. */
    size_t longest; /**< The longest series of children that have parts. */
    bool has_id;
    bool has_name;
} census;

static census census_of(rc_store *store, rc_members members)
{
    census found = {0};
    for (size_t i = 0; i < members.count; i++) {
        const rc_member *member = &members.items[i];
        const rc_datum *first = member->data.items[0];
        rc_text words = rc_words_of(store, member->name);
        size_t length = 0;
        for (const rc_datum *child = first; (child = rc_next_child(first, child));)
            length += child->span > 1;
        found.longest = RC_MAX(found.longest, RC_MAX(length, member->data.count));
        if (first->span > 1 || member->repeats || first->kind == RC_DATUM_ARRAY ||
            rc_word_is_in(rc_last_word(words), "version schema format count total generated"))
            continue;
        found.plain++;
        found.has_id |= rc_word_is_in(words, "id key id_i");
        found.has_name |= rc_word_is_in(words, "name name_s");
    }
    return found;
}

/** Whether a node describes one thing, rather than holds tables of them. */
static bool is_one_record(rc_store *store, rc_members members)
{
    census found = census_of(store, members);
    if (found.plain >= 4)
        return found.longest < 256;
    return found.longest < 32 && (found.has_id || (found.has_name && found.plain >= 2));
}

typedef bool member_fn(const search *self, const rc_member *member, bool is_alone, const char *path,
                       unsigned depth);

/** Looks for tables among the members. If there are some, the rest of the node is one record. */
static bool find_tables(const search *self, const rc_datum *node, rc_members members,
                        const char *path, unsigned depth, member_fn *find)
{
    if (depth > DEEPEST || is_one_record(self->store, members))
        return false;
    rc_texts elsewhere = {0};
    bool has_rest = node->kind == RC_DATUM_ELEMENT && node->cell.length;
    for (size_t i = 0; i < members.count; i++) {
        const rc_member *member = &members.items[i];
        const char *below = path_to(self, path, member);
        if (below && find(self, member, members.count == 1, below, depth + 1))
            *RC_PUSH(self->store, elsewhere) = member->name;
        else
            has_rest |= member->owners && !rc_text_is(member->name, "$schema");
    }
    if (elsewhere.count && has_rest) {
        rc_text name = path ? rc_datum_name(self->store, node) : rc_text_of("");
        rc_finding *rest =
            add_finding(self, path ? path : ".", name, rc_data_of(self->store, node));
        rest->title =
            rc_text_of(rc_store_printf(self->store, "%.*s info", RC_TEXT_ARGS(rest->title)));
        rest->is_single = true;
        rest->elsewhere = elsewhere;
    }
    return elsewhere.count > 0;
}

/* JSON ------------------------------------------------------------------------------------- */

static rc_data children_of(rc_store *store, const rc_datum *node, bool with_empty)
{
    rc_data values = {0};
    for (const rc_datum *child = node; (child = rc_next_child(node, child));)
        if ((with_empty || !rc_datum_is_empty(child)) &&
            (node->kind != RC_DATUM_OBJECT || !rc_text_is(rc_datum_name(store, child), "$schema")))
            *RC_PUSH(store, values) = child;
    return values;
}

static rc_data values_in(rc_store *store, const rc_datum *node)
{
    return children_of(store, node, false);
}

/** A null before the first record makes the whole object one record, if it names a field. */
static bool starts_with_field(rc_store *store, const rc_datum *object, rc_data records)
{
    rc_data all = children_of(store, object, true);
    if (!all.count || !rc_datum_is_empty(all.items[0]))
        return false;
    rc_text name = rc_datum_name(store, all.items[0]);
    rc_text plain = rc_text_take_until(&name, '@');
    return rc_word_is_in(rc_store_fold(store, plain), "id key base clear delete") ||
           rc_has_member(rc_gather(store, records), plain);
}

/** Whether an object's `values` are records under their keys. */
static bool is_keyed(rc_store *store, const rc_datum *object, rc_data values, unsigned depth)
{
    rc_data sample = {values.items, RC_MIN(values.count, 256)};
    rc_data names = rc_data_names(store, sample);
    size_t objects = rc_data_count(values, RC_DATUM_OBJECT);
    if (!values.count || (depth && objects < values.count && values.count < 256) ||
        (objects == values.count && starts_with_field(store, object, values)))
        return false;
    if (values.count > 1024 || rc_type_of_names(store, names)->kind != ROWCAST_STRING)
        return true;
    if (objects == values.count)
        return values.count >= 24 || rc_likeness(store, values) >= 0.4;
    size_t strings = 0;
    for (size_t i = 0; i < values.count; i++)
        strings += values.items[i]->cell.form == RC_FORM_JSON_STRING;
    return values.count >= 24 &&
           (strings == values.count || rc_data_count(values, RC_DATUM_ARRAY) == values.count);
}

static void add_keyed(const search *self, const char *path, rc_text name, const rc_datum *object,
                      rc_data values)
{
    /* Where a plain value can be a record, so can null. */
    bool takes_nulls = rc_data_count(values, RC_DATUM_OBJECT) < values.count;
    add_finding(self, path, name, takes_nulls ? children_of(self->store, object, true) : values)
        ->is_named = true;
}

static bool find_in_json(const search *self, const rc_member *member, bool is_alone,
                         const char *path, unsigned depth)
{
    rc_store *store = self->store;
    const rc_datum *node = member->data.items[0];
    rc_data values = values_in(store, node);
    if (member->repeats || !values.count)
        return false;
    if (node->kind == RC_DATUM_ARRAY) {
        if (!is_alone && rc_data_count(values, RC_DATUM_OBJECT) < values.count)
            return false;
        add_finding(self, path, member->name, values);
        return true;
    }
    if (is_keyed(store, node, values, depth)) {
        add_keyed(self, path, member->name, node, values);
        return true;
    }
    return find_tables(self, node, rc_gather(store, member->data), path, depth, find_in_json);
}

void rc_locate_in_json(rc_store *store, const rc_finding *place, rc_data values, bool is_lines,
                       rc_findings *found)
{
    search self = {store, place, found};
    rc_text no_name = rc_text_of("");
    if (is_lines) {
        add_finding(&self, NULL, no_name, rc_data_filled(store, values));
        return;
    }
    const rc_datum *root = values.items[0];
    rc_data inside = values_in(store, root);
    if (root->kind == RC_DATUM_ARRAY)
        add_finding(&self, NULL, no_name, inside);
    else if (is_keyed(store, root, inside, 0))
        add_keyed(&self, NULL, no_name, root, inside);
    else if (!find_tables(&self, root, rc_gather(store, values), NULL, 0, find_in_json))
        add_finding(&self, ".", no_name, values)->is_single = true;
}

/* XML -------------------------------------------------------------------------------------- */

/** Whether the children are records that each have an element name of their own. */
static bool has_named_records(rc_store *store, rc_members members, rc_data children)
{
    for (size_t i = 0; i < children.count; i++)
        if (children.items[i]->span == 1)
            return false;
    return members.count >= 2 && members.count == children.count &&
           rc_likeness(store, children) >= 0.6;
}

/** The members of an element as a path sees them, which pays no heed to `xml:lang`. */
static rc_members steps_from(rc_store *store, rc_data element)
{
    rc_members members = rc_gather(store, element);
    rc_members steps = {members.items, 0};
    rc_dict by_name = {0};
    for (size_t i = 0; i < members.count; i++) {
        rc_member member = members.items[i];
        rc_text rest = member.name;
        member.name = rc_text_take_until(&rest, '@');
        rc_dict_entry *entry = rc_store_entry(store, &by_name, rc_store_fold(store, member.name));
        rc_member *same = entry->value;
        if (same) {
            same->has_twin |= !rc_text_equal(same->name, member.name);
            same->data = rc_data_join(store, same->data, member.data);
            same->owners |= member.owners;
            same->repeats = true;
        } else {
            entry->value = &steps.items[steps.count];
            steps.items[steps.count++] = member;
        }
    }
    return steps;
}

static bool find_in_xml(const search *self, const rc_member *member, bool is_alone,
                        const char *path, unsigned depth)
{
    rc_store *store = self->store;
    rc_data nodes = rc_data_filled(store, member->data);
    if (!nodes.count || rc_data_count(member->data, RC_DATUM_ATTRIBUTE))
        return false;
    bool has_parts = false;
    for (size_t i = 0; i < nodes.count && !has_parts; i++)
        has_parts = nodes.items[i]->span > 1;
    if (member->repeats && (has_parts || is_alone)) {
        add_finding(self, path, member->name, nodes);
        return true;
    }
    if (member->repeats || !has_parts)
        return false;
    /* One `<item>` is a table of one if it is all there is, or stands in `<items>`. */
    rc_text parent = rc_path_name(rc_path_folder(rc_text_of(path)));
    bool is_one_of_many = is_alone && (depth == 1 || rc_is_plural(store, parent));
    rc_members members = steps_from(store, nodes);
    if ((!is_one_of_many || members.count == 1 || !census_of(store, members).plain) &&
        find_tables(self, nodes.items[0], members, path, depth, find_in_xml))
        return true;
    if (is_one_of_many)
        add_finding(self, path, member->name, nodes);
    return is_one_of_many;
}

void rc_locate_in_xml(rc_store *store, const rc_finding *place, const rc_datum *root,
                      rc_findings *found)
{
    search self = {store, place, found};
    rc_data roots = rc_data_of(store, root);
    rc_members members = steps_from(store, roots);
    size_t before = found->count;
    if (members.count > 1 && !root->cell.length &&
        has_named_records(store, members, values_in(store, root))) {
        add_finding(&self, "*", rc_text_of(""), values_in(store, root))->is_named = true;
    } else if (rc_datum_is_empty(root)) {
        add_finding(&self, NULL, rc_text_of(""), (rc_data){0});
    } else if (!find_tables(&self, root, members, NULL, 0, find_in_xml)) {
        add_finding(&self, ".", rc_text_of(""), roots)->is_single = true;
    } else if (members.count == 1 && found->count == before + 1 &&
               !strchr(found->items[before]->source.path, '/')) {
        /* The root's children are where records are looked for anyway. */
        found->items[before]->source.path = NULL;
        if (!is_vague(store, place->title))
            found->items[before]->title = place->title;
    }
}
