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
    rc_finding *finding = RC_PUSH(self->store, self->found);
    *finding = self->place;
    finding->source.path = path;
    finding->records = records;
    if (path && !is_vague(self->store, rc_path_name(rc_text_of(path))))
        finding->title = rc_path_name(rc_text_of(path));
    return finding;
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
    return path ? RC_PRINT(store, "%s/%s", path, name) : name;
}

/** Whether a member is a single value, and not one that only describes the file. */
static bool is_plain(rc_store *store, const rc_member *member)
{
    return !member->repeats && member->data.items[0]->span == 1 &&
           member->data.sorts != RC_IS_ARRAY &&
           !rc_ends_in(rc_words_of(store, member->name), "version schema format  count total");
}

/** Whether a node with these members describes one thing, rather than holds tables of them. */
static bool is_one_record(rc_store *store, rc_members members)
{
    size_t plain = 0;
    size_t longest = 0; /* Of the series of children that have parts. */
    bool has_id = false;
    bool has_name = false;
    for (size_t i = 0; i < members.count; i++) {
        const rc_member *member = &members.items[i];
        size_t length = 0;
        for (RC_EACH_CHILD(child, member->data.items[0]))
            length += child->span > 1;
        longest = RC_MAX(longest, RC_MAX(length, member->data.count));
        if (!is_plain(store, member))
            continue;
        plain++;
        has_id |= rc_word_is_in(rc_words_of(store, member->name), "id key id_i");
        has_name |= rc_word_is_in(rc_words_of(store, member->name), "name name_s");
    }
    return plain >= 4 ? longest < 256 : longest < 32 && (has_id || (has_name && plain >= 2));
}

/** The children that are not empty. */
static rc_data values_in(rc_store *store, rc_data node)
{
    return rc_data_without(store, rc_data_children(store, node), RC_IS_NOTHING);
}

/** A null before the first record makes the whole object one record, if it names a field. */
static bool names_a_field(rc_store *store, const rc_datum *first, rc_data records)
{
    rc_text name = rc_datum_name(store, first);
    rc_text plain = rc_text_take_until(&name, '@');
    return rc_datum_is(first, RC_IS_NOTHING) &&
           (rc_word_is_in(rc_store_fold(store, plain), "id key base clear delete") ||
            rc_has_member(rc_gather(store, records), plain));
}

/** Whether an object's `values` are records under their keys. */
static bool are_keyed(rc_store *store, rc_data values, bool is_root)
{
    enum { MANY = 24, SAMPLE = 256 };
    bool are_objects = values.sorts == RC_IS_OBJECT;
    if (!values.count || (!is_root && !are_objects && values.count < SAMPLE))
        return false;
    if (values.count > RC_MOST_NAMES ||
        rc_kind_of_names(rc_data_names(store, values)) != ROWCAST_STRING)
        return true;
    if (are_objects)
        return values.count >= MANY || rc_likeness(store, values) >= 0.4;
    return values.count >= MANY &&
           (values.sorts == RC_IS_ARRAY || !(values.sorts & ~RC_ANY_STRING));
}

static bool find_keyed(rc_search *self, const rc_datum *object, const char *path)
{
    rc_data all = {0};
    for (RC_EACH_CHILD(child, object))
        if (!is_schema_note(rc_datum_name(self->store, child)))
            rc_data_add(self->store, &all, child);
    rc_data values = rc_data_without(self->store, all, RC_IS_NOTHING);
    /* Where a plain value can be a record, so can null. */
    bool takes_nulls = values.sorts != RC_IS_OBJECT;
    if (!all.count || !are_keyed(self->store, values, !path) ||
        (!takes_nulls && names_a_field(self->store, all.items[0], values)))
        return false;
    add_finding(self, path, takes_nulls ? all : values)->is_named = true;
    return true;
}

/** The members of a node as a path sees them, which pays no heed to `xml:lang`. */
static rc_members steps_from(rc_store *store, rc_data node)
{
    rc_members members = rc_gather(store, node);
    if (node.sorts == RC_IS_OBJECT)
        return members;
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
        rc_data_add_all(store, &(*same)->data, member.data);
        (*same)->has_attribute |= member.has_attribute;
        (*same)->owners |= member.owners;
        (*same)->repeats = true;
    }
    return steps;
}

static bool find_in(rc_search *self, const rc_member *member, bool is_alone, const char *path,
                    unsigned depth);

/** Looks for tables among the members. If there are some, the rest of the one node is a record. */
static bool find_tables(rc_search *self, rc_data node, rc_members members, const char *path,
                        unsigned depth)
{
    rc_store *store = self->store;
    if (depth > DEEPEST || is_one_record(store, members))
        return false;
    rc_texts elsewhere = {0};
    bool has_rest = node.sorts == RC_IS_MIXED;
    for (size_t i = 0; i < members.count; i++) {
        const rc_member *member = &members.items[i];
        const char *below = path_to(store, path, member);
        if (below && find_in(self, member, members.count == 1, below, depth + 1))
            *RC_PUSH(store, elsewhere) = member->name;
        else
            has_rest |= member->owners && !is_schema_note(member->name);
    }
    if (elsewhere.count && has_rest) {
        rc_finding *rest = add_finding(self, path ? path : ".", node);
        rest->title = rc_text_of(RC_PRINT(store, "%.*s info", RC_TEXT_ARGS(rest->title)));
        rest->is_single = true;
        rest->elsewhere = elsewhere;
    }
    return elsewhere.count > 0;
}

/** Whether a member is a table, or holds some. */
static bool find_in(rc_search *self, const rc_member *member, bool is_alone, const char *path,
                    unsigned depth)
{
    rc_store *store = self->store;
    bool is_xml = self->place.syntax == ROWCAST_FORMAT_XML;
    rc_data nodes = rc_data_without(store, member->data, RC_IS_NOTHING);
    if (!nodes.count || member->has_attribute || (member->repeats && !is_xml))
        return false;
    if (member->repeats || nodes.sorts == RC_IS_ARRAY) {
        rc_data series = is_xml ? nodes : values_in(store, nodes);
        bool are_records = is_xml ? series.sorts & RC_ANY_PARENT : series.sorts == RC_IS_OBJECT;
        return series.count && (are_records || is_alone) && add_finding(self, path, series);
    }
    if (!(nodes.sorts & RC_ANY_PARENT))
        return false;
    if (!is_xml && find_keyed(self, *nodes.items, path))
        return true;
    /* One `<item>` is a table of one if it is all there is, or stands in `<items>`. */
    rc_text parent = rc_path_name(rc_path_folder(rc_text_of(path ? path : "")));
    bool is_one_of_many =
        is_xml && is_alone && (depth == 1 || rc_is_plural(rc_words_of(store, parent)));
    rc_members members = steps_from(store, nodes);
    bool has_plain = false;
    for (size_t i = 0; i < members.count && is_one_of_many && members.count > 1; i++)
        has_plain |= is_plain(store, &members.items[i]);
    return (!has_plain && find_tables(self, nodes, members, path, depth)) ||
           (is_one_of_many && add_finding(self, path, nodes));
}

void rc_search_json(rc_search *search, rc_data values, bool is_lines)
{
    if (is_lines)
        add_finding(search, NULL, rc_data_without(search->store, values, RC_IS_NOTHING));
    else if (values.sorts == RC_IS_ARRAY)
        add_finding(search, NULL, values_in(search->store, values));
    else if (!find_in(search, &(rc_member){.data = values}, true, NULL, 0))
        add_finding(search, ".", values)->is_single = true;
}

void rc_search_xml(rc_search *search, rc_data root)
{
    rc_store *store = search->store;
    rc_data children = values_in(store, root);
    rc_members members = steps_from(store, root);
    /* Like records may each have an element name of their own. */
    if (root.sorts == RC_IS_ELEMENT && !(children.sorts & RC_IS_TEXT) && members.count >= 2 &&
        members.count == children.count && rc_likeness(store, children) >= 0.6) {
        add_finding(search, "*", children)->is_named = true;
    } else if (root.sorts == RC_IS_ELEMENT && !members.count) {
        add_finding(search, NULL, children);
    } else if (!find_tables(search, root, members, NULL, 0)) {
        add_finding(search, ".", root)->is_single = true;
    } else if (members.count == 1 && search->found.count == 1 &&
               !strchr(search->found.items[0].source.path, '/')) {
        /* The root's children are where records are looked for anyway. */
        search->found.items[0].source.path = NULL;
        if (!is_vague(store, search->place.title))
            search->found.items[0].title = search->place.title;
    }
}
