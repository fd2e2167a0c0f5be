/* Finding the records in JSON and XML: the tables, and one record for all the rest. */
#include "base/path.h"
#include "infer/finding.h"

#define DEEPEST 6

/** Whether a name would say nothing of what a table holds. */
static bool is_vague(rc_store *store, rc_text name)
{
    rc_text words = rc_singular(store, rc_words_of(store, name));
    return words.length < 2 || rc_word_is_in(words, "data root record row entry list value result "
                                                    "table object element node content");
}

/** Adds records that are named after the last step of their `path`, or else after their file. */
static rc_finding *add_finding(rc_search *self, const char *path, rc_data records)
{
    rc_finding *finding = RC_MAKE(self->store, rc_finding, 1);
    *finding = self->place;
    finding->source.path = path;
    finding->records = records;
    if (path && !is_vague(self->store, rc_path_name(rc_text_of(path))))
        finding->title = rc_path_name(rc_text_of(path));
    return *RC_PUSH(self->store, self->found) = finding;
}

/** Editors put `$schema` in an object, and the reader passes it over. */
static bool is_schema_note(rc_text name)
{
    return rc_text_is(name, "$schema");
}

/** NULL if a path cannot lead to this member alone. */
static const char *path_to(rc_store *store, const char *path, const rc_member *member)
{
    const char *name = rc_store_text(store, member->name).data;
    if (!*name || member->has_twin || strpbrk(name, "/*@") || strcmp(name, ".") == 0 ||
        is_schema_note(member->name))
        return NULL;
    return path ? rc_store_printf(store, "%s/%s", path, name).data : name;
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
        for (RC_EACH_CHILD(child, first))
            length += child->span > 1;
        found.longest = RC_MAX(found.longest, RC_MAX(length, member->data.count));
        if (first->span > 1 || member->repeats || first->kind == RC_DATUM_ARRAY ||
            rc_ends_in(words, "version schema format  count total"))
            continue;
        found.plain++;
        found.has_id |= rc_word_is_in(words, "id key id_i");
        found.has_name |= rc_word_is_in(words, "name name_s");
    }
    return found;
}

/** Whether a node describes one thing, rather than holds tables of them. */
static bool is_one_record(census found)
{
    if (found.plain >= 4)
        return found.longest < 256;
    return found.longest < 32 && (found.has_id || (found.has_name && found.plain >= 2));
}

typedef bool member_fn(rc_search *self, const rc_member *member, bool is_alone, const char *path,
                       unsigned depth);

/** Looks for tables among the members. If there are some, the rest of the node is one record. */
static bool find_tables(rc_search *self, const rc_datum *node, rc_members members, const char *path,
                        unsigned depth, member_fn *find)
{
    rc_store *store = self->store;
    if (depth > DEEPEST || is_one_record(census_of(store, members)))
        return false;
    rc_texts elsewhere = {0};
    bool has_rest = node->cell.length > 0;
    for (size_t i = 0; i < members.count; i++) {
        const rc_member *member = &members.items[i];
        const char *below = path_to(store, path, member);
        if (below && find(self, member, members.count == 1, below, depth + 1))
            *RC_PUSH(store, elsewhere) = member->name;
        else
            has_rest |= member->owners && !is_schema_note(member->name);
    }
    if (elsewhere.count && has_rest) {
        rc_finding *rest = add_finding(self, path ? path : ".", rc_data_of(store, node));
        rest->title = rc_store_printf(store, "%.*s info", RC_TEXT_ARGS(rest->title));
        rest->is_single = true;
        rest->elsewhere = elsewhere;
    }
    return elsewhere.count > 0;
}

/* JSON ------------------------------------------------------------------------------------- */

static rc_data children_of(rc_store *store, const rc_datum *node)
{
    rc_data values = {0};
    for (RC_EACH_CHILD(child, node))
        if (node->kind != RC_DATUM_OBJECT || !is_schema_note(rc_datum_name(store, child)))
            *RC_PUSH(store, values) = child;
    return values;
}

/** A null before the first record makes the whole object one record, if it names a field. */
static bool names_a_field(rc_store *store, const rc_datum *first, rc_data records)
{
    rc_text name = rc_datum_name(store, first);
    rc_text plain = rc_text_take_until(&name, '@');
    return rc_datum_is_empty(first) &&
           (rc_word_is_in(rc_store_fold(store, plain), "id key base clear delete") ||
            rc_has_member(rc_gather(store, records), plain));
}

/** Whether an object's `values` are records under their keys. */
static bool are_keyed(rc_store *store, rc_data values, bool is_root)
{
    enum { MANY = 24, SAMPLE = 256 };
    bool are_objects = rc_count_kind(values, RC_DATUM_OBJECT) == values.count;
    if (!values.count || (!is_root && !are_objects && values.count < SAMPLE))
        return false;
    if (values.count > RC_MOST_NAMES ||
        rc_kind_of_names(rc_data_names(store, values)) != ROWCAST_STRING)
        return true;
    if (are_objects)
        return values.count >= MANY || rc_likeness(store, values) >= 0.4;
    return values.count >= MANY && (rc_count_form(values, RC_FORM_JSON_STRING) == values.count ||
                                    rc_count_kind(values, RC_DATUM_ARRAY) == values.count);
}

static bool find_keyed(rc_search *self, const rc_datum *object, const char *path)
{
    rc_data all = children_of(self->store, object);
    rc_data values = rc_data_filled(self->store, all);
    /* Where a plain value can be a record, so can null. */
    bool takes_nulls = rc_count_kind(values, RC_DATUM_OBJECT) < values.count;
    if (!are_keyed(self->store, values, !path) ||
        (!takes_nulls && names_a_field(self->store, all.items[0], values)))
        return false;
    add_finding(self, path, takes_nulls ? all : values)->is_named = true;
    return true;
}

static bool find_in_json(rc_search *self, const rc_member *member, bool is_alone, const char *path,
                         unsigned depth)
{
    rc_store *store = self->store;
    const rc_datum *node = member->data.items[0];
    if (member->repeats || node->span == 1)
        return false;
    if (node->kind == RC_DATUM_OBJECT)
        return find_keyed(self, node, path) ||
               find_tables(self, node, rc_gather(store, member->data), path, depth, find_in_json);
    rc_data values = rc_data_filled(store, children_of(store, node));
    return values.count && (is_alone || rc_count_kind(values, RC_DATUM_OBJECT) == values.count) &&
           add_finding(self, path, values);
}

void rc_search_json(rc_search *search, rc_data values, bool is_lines)
{
    rc_store *store = search->store;
    if (is_lines)
        add_finding(search, NULL, rc_data_filled(store, values));
    else if (values.items[0]->kind == RC_DATUM_ARRAY)
        add_finding(search, NULL, rc_data_filled(store, children_of(store, values.items[0])));
    else if (!find_keyed(search, values.items[0], NULL) &&
             !find_tables(search, values.items[0], rc_gather(store, values), NULL, 0, find_in_json))
        add_finding(search, ".", values)->is_single = true;
}

/* XML -------------------------------------------------------------------------------------- */

/** Whether the children are records that each have an element name of their own. */
static bool are_named_records(rc_store *store, rc_members members, rc_data children)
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
        rc_member **same =
            RC_FILED(store, &by_name, rc_store_fold(store, member.name), rc_member *);
        if (!*same) {
            *same = &steps.items[steps.count++];
            **same = member;
            continue;
        }
        (*same)->has_twin |= !rc_text_equal((*same)->name, member.name);
        (*same)->data = rc_data_join(store, (*same)->data, member.data);
        (*same)->owners |= member.owners;
        (*same)->repeats = true;
    }
    return steps;
}

static bool find_in_xml(rc_search *self, const rc_member *member, bool is_alone, const char *path,
                        unsigned depth)
{
    rc_store *store = self->store;
    rc_data nodes = rc_data_filled(store, member->data);
    bool has_parts = rc_data_have_parts(nodes);
    if (!nodes.count || rc_count_kind(member->data, RC_DATUM_ATTRIBUTE))
        return false;
    if (member->repeats || !has_parts)
        return member->repeats && (has_parts || is_alone) && add_finding(self, path, nodes);
    /* One `<item>` is a table of one if it is all there is, or stands in `<items>`. */
    rc_text parent = rc_words_of(store, rc_path_name(rc_path_folder(rc_text_of(path))));
    bool is_one_of_many = is_alone && (depth == 1 || rc_is_plural(parent));
    rc_members members = steps_from(store, nodes);
    if ((!is_one_of_many || members.count == 1 || !census_of(store, members).plain) &&
        find_tables(self, nodes.items[0], members, path, depth, find_in_xml))
        return true;
    return is_one_of_many && add_finding(self, path, nodes);
}

void rc_search_xml(rc_search *search, const rc_datum *root)
{
    rc_store *store = search->store;
    rc_data roots = rc_data_of(store, root);
    rc_data children = rc_data_filled(store, children_of(store, root));
    rc_members members = steps_from(store, roots);
    if (!root->cell.length && are_named_records(store, members, children)) {
        add_finding(search, "*", children)->is_named = true;
    } else if (rc_datum_is_empty(root)) {
        add_finding(search, NULL, children);
    } else if (!find_tables(search, root, members, NULL, 0, find_in_xml)) {
        add_finding(search, ".", roots)->is_single = true;
    } else if (members.count == 1 && search->found.count == 1 &&
               !strchr(search->found.items[0]->source.path, '/')) {
        /* The root's children are where records are looked for anyway. */
        search->found.items[0]->source.path = NULL;
        if (!is_vague(store, search->place.title))
            search->found.items[0]->title = search->place.title;
    }
}
