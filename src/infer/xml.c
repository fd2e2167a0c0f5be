/* The types of XML attributes and elements: structs, repeated and wrapped lists, and maps. */
#include "base/loose.h"
#include "infer/sketch.h"

/** The attributes or elements that fill one field, and what is in them. */
typedef struct group {
    rc_data nodes;
    rc_members members;
} group;

static void add_fields(rc_typing *typing, rc_sketch *owner, group elements);

static group group_of(rc_store *store, rc_data nodes)
{
    nodes = rc_data_without(store, nodes, RC_IS_NOTHING);
    return (group){nodes, nodes.sorts & RC_ANY_PARENT ? rc_gather(store, nodes) : (rc_members){0}};
}

/** The type of nodes that are each taken as one struct or scalar. */
static rc_sketch_type *type_of_each(rc_typing *typing, rc_sketch_field *field, rc_text words,
                                    group each)
{
    if (!each.members.count)
        return rc_type_of_scalars(typing, field, each.nodes);
    rc_sketch_type *type = rc_type_declare(typing->store, ROWCAST_STRUCT, words);
    add_fields(typing, type->sketch, each);
    return type;
}

/** Whether these are all attributes, and no two within one of `parents` are the same. */
static bool can_be_keys(rc_store *store, rc_data parents, rc_data keys)
{
    rc_dict owners = {0}; /* For each key: the last parent that had it, from 1. */
    for (size_t i = 0, parent = 0; i < keys.count; i++) {
        size_t *owner = RC_FILED(store, &owners, rc_datum_text(keys.items[i]), size_t);
        parent = rc_data_holder(parents, parent, keys.items[i]);
        if (*owner == parent + 1 || keys.items[i]->cell.form != RC_FORM_ATTRIBUTE)
            return false;
        *owner = parent + 1;
    }
    return true;
}

/** Whether each of these has one of the member, with text and nothing else. */
static bool is_text_in_all(const rc_member *member, rc_data nodes)
{
    return member->owners == nodes.count && !member->repeats && member->data.sorts == RC_IS_TEXT;
}

/** A list; or a map, for elements such as `<stat key="hp" value="5"/>`. */
static rc_sketch_type *type_of_series(rc_typing *typing, rc_sketch_field *field, rc_text words,
                                      rc_data parents, group series)
{
    rc_store *store = typing->store;
    const rc_member *pair = series.members.items;
    bool are_entries =
        series.members.count == 2 && series.nodes.sorts == RC_IS_ELEMENT &&
        rc_word_is_in(pair[0].name, "key name") && rc_text_is(pair[1].name, "value") &&
        is_text_in_all(&pair[0], series.nodes) && is_text_in_all(&pair[1], series.nodes) &&
        can_be_keys(store, parents, pair[0].data);
    if (!are_entries)
        return rc_type_new(store, ROWCAST_LIST, type_of_each(typing, field, words, series));
    field->extra = RC_PRINT(store, "@entries(\"%s\", \"value\")", pair[0].name.data);
    rc_sketch_field trial = {.words = pair[1].name, .extra = field->extra};
    rc_sketch_type *values = rc_type_of_scalars(typing, &trial, pair[1].data);
    field->note = trial.note;
    return rc_type_new(store, ROWCAST_MAP, values);
}

/* Wrappers --------------------------------------------------------------------------------- */

/** A name without an end such as `_i`, which may only tell its type. */
static rc_text without_suffix(rc_text name)
{
    name.length -= name.length > 2 && rc_has_ending(name, "_i _s _f _l _k _m") ? 2 : 0;
    return name;
}

/** Whether `name` could be read as the field for one of the members, or as a path into it. */
static bool may_lead_to(rc_members members, rc_text name)
{
    for (size_t i = 0; i < members.count; i++) {
        rc_text whole = members.items[i].name;
        rc_text stem = rc_text_take_until(&whole, '@');
        for (rc_text start = name; start.length; start.length--) {
            bool may_end = start.length == name.length ||
                           !rc_is_letter((unsigned char)name.data[start.length]) ||
                           members.items[i].data.sorts & RC_ANY_PARENT;
            if (may_end &&
                (rc_names_match(start, stem) || rc_names_match(start, without_suffix(stem))))
                return true;
        }
    }
    return false;
}

/** Whether a child that never repeats is yet an element of a list, so that its name is no loss. */
static bool is_lone_element(rc_store *store, rc_text wrapper, rc_text child)
{
    return rc_is_plural(wrapper) &&
           (rc_text_find(rc_singular(store, wrapper), rc_last_word(child)) ||
            rc_word_is_in(child, "li item entry element child value string int"));
}

/** Elements that only wrap a list, or whose children's names are the keys of a map; or NULL. */
static rc_sketch_type *type_of_wrappers(rc_typing *typing, rc_sketch_field *field, group wrappers)
{
    rc_store *store = typing->store;
    rc_members members = wrappers.members;
    if (wrappers.nodes.sorts != RC_IS_ELEMENT)
        return NULL;
    bool is_map = members.count > RC_MOST_NAMES;
    for (size_t i = 0; i < members.count; i++)
        is_map &= !members.items[i].repeats && !members.items[i].has_attribute;
    if (is_map) {
        group values = group_of(store, rc_data_children(store, wrappers.nodes));
        return rc_type_new(store, ROWCAST_MAP, type_of_each(typing, field, field->words, values));
    }
    const rc_member *only = members.items;
    rc_text words = rc_words_of(store, only->name);
    if (members.count > 1 || !only->owners || only->has_attribute || strchr(only->name.data, '@') ||
        !(only->repeats || is_lone_element(store, field->words, words)))
        return NULL;
    group elements = group_of(store, only->data);
    /* A child that is named like a field of the elements would make the wrapper one of them. */
    if (may_lead_to(elements.members, only->name))
        return NULL;
    /* In a wrapper, the reader takes an empty element for no part of a map. */
    if (elements.nodes.count < only->data.count)
        return rc_type_new(store, ROWCAST_LIST, type_of_each(typing, field, words, elements));
    return type_of_series(typing, field, words, wrappers.nodes, elements);
}

/* Fields ----------------------------------------------------------------------------------- */

static rc_sketch_type *type_of_leaves(rc_typing *typing, rc_sketch_field *field,
                                      const rc_member *member, rc_data nodes)
{
    bool has_suffix = field->spelling.length < member->name.length;
    if (has_suffix && rc_has_ending(member->name, "_s"))
        field->heading.type = rc_text_of("string");
    if (!nodes.count && !has_suffix && !member->has_attribute) {
        field->extra = "@present";
        return rc_type_new(typing->store, ROWCAST_BOOL, NULL);
    }
    rc_sketch_type *type = rc_type_of_texts(typing, field, nodes);
    if (type->kind == ROWCAST_BOOL && nodes.count < member->data.count) {
        field->extra = "@none(\"\")";
        field->note = "An empty one is read as absent. With @present it would be true.";
    }
    return type;
}

static rc_sketch_type *type_of_member(rc_typing *typing, rc_sketch_field *field, rc_data parents,
                                      const rc_member *member)
{
    group each = group_of(typing->store, member->data);
    if (!member->repeats && !each.members.count)
        return type_of_leaves(typing, field, member, each.nodes);
    if (!member->repeats) {
        rc_sketch_type *wrapped = type_of_wrappers(typing, field, each);
        return wrapped ? wrapped : type_of_each(typing, field, field->words, each);
    }
    /* An element that stands alone would be read as packed text. */
    for (size_t i = 0; i < each.nodes.count && !each.members.count; i++)
        if (strpbrk(rc_data_at(each.nodes, i)->cell.text, ",[{"))
            field->separators = "";
    return type_of_series(typing, field, field->words, parents, each);
}

static void add_field(rc_typing *typing, rc_sketch *owner, rc_data parents, const rc_member *member,
                      rc_text name)
{
    rc_store *store = typing->store;
    if (member->repeats && member->has_attribute) {
        rc_leave_out(store, typing->table, member->name,
                     "one element has two attributes of that name");
        return;
    }
    rc_sketch_field *field = rc_field_add(store, owner, name);
    if (rc_text_is(name, "xsi:type"))
        field->words = rc_text_of("type");
    /* Beside children of its name, an attribute is `@name`. */
    if (member->has_twin && member->has_attribute)
        field->spelling = rc_text_of(RC_PRINT(store, "@%s", member->name.data));
    field->type = type_of_member(typing, field, parents, member);
    bool is_flag = field->type->kind == ROWCAST_BOOL && !member->owners;
    if (member->owners < parents.count && !is_flag)
        rc_field_may_lack(field);
}

/** The members' names, without the suffixes that only tell their types. */
static rc_text *names_of(rc_store *store, rc_members members)
{
    rc_text *names = RC_MAKE(store, rc_text, members.count + 1);
    rc_dict stems = {0}; /* How many names have each. */
    size_t suffixes = 0;
    bool has_number = false;
    for (size_t i = 0; i < members.count; i++) {
        names[i] = without_suffix(members.items[i].name);
        ++*RC_FILED(store, &stems, rc_store_fold(store, names[i]), size_t);
        suffixes += names[i].length < members.items[i].name.length;
        has_number |= rc_has_ending(members.items[i].name, "_i _f");
    }
    /* By themselves, `arm_l` and `time_s` are more likely a side and a unit. */
    for (size_t i = 0; i < members.count; i++)
        if (!has_number || suffixes < 2 ||
            *RC_FILED(store, &stems, rc_store_fold(store, names[i]), size_t) > 1)
            names[i] = members.items[i].name;
    return names;
}

static void add_text_field(rc_typing *typing, rc_sketch *owner, rc_data nodes)
{
    rc_data texts = rc_data_without(typing->store, nodes, RC_IS_ELEMENT);
    rc_sketch_field *field = rc_field_add_first(typing->store, owner, "value", NULL);
    field->is_value = true;
    field->type = rc_type_of_scalars(typing, field, texts);
    field->type->is_optional = texts.count < nodes.count;
    rc_data children = rc_data_children(typing->store, texts);
    for (size_t i = 0; i < children.count && !field->note; i++)
        if (children.items[i]->cell.form != RC_FORM_ATTRIBUTE)
            field->note =
                "The text around the child elements, joined. Their places in it are not kept.";
}

static void add_fields(rc_typing *typing, rc_sketch *owner, group elements)
{
    rc_store *store = typing->store;
    rc_members members = elements.members;
    const rc_text *names = names_of(store, members);
    rc_dict bases = {0};
    for (size_t i = 0; i < members.count; i++) {
        rc_text language = members.items[i].name;
        rc_text base = rc_text_take_until(&language, '@');
        if (owner == typing->table && rc_is_elsewhere(&owner->sources.items[0], base))
            continue;
        add_field(typing, owner, elements.nodes, &members.items[i], names[i]);
        /* An element with an xml:lang is only looked at if its plain name has a field too. */
        if (language.length && !rc_has_member(members, base) && rc_store_add(store, &bases, base)) {
            rc_sketch_field *plain = rc_field_add(store, owner, base);
            plain->type = rc_type_of_scalars(typing, plain, (rc_data){0});
            rc_field_may_lack(plain);
        }
    }
    if (elements.nodes.sorts & ~RC_IS_ELEMENT)
        add_text_field(typing, owner, elements.nodes);
}

void rc_type_xml_records(rc_typing *typing, const rc_finding *first)
{
    rc_store *store = typing->store;
    rc_sketch *table = typing->table;
    add_fields(typing, table, group_of(store, table->records));
    if (first->is_named) {
        rc_sketch_type *names = rc_type_of_names(store, rc_data_names(store, table->records));
        rc_field_add_first(store, table, "element", names)->extra = "@from(name)";
    }
}
