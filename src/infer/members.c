/* The names in the data, and gathering children by them. */
#include "base/loose.h"
#include "base/number.h"
#include "infer/data.h"

typedef struct rc_known_name {
    rc_text text;
    unsigned number;
    bool is_attribute;
    size_t pass; /**< The last one to meet it, and the place of its member there. */
    size_t place;
} known_name;

/** The names with one loose form. */
typedef struct kin {
    size_t pass; /**< As for a name. */
    size_t place;
    bool are_apart;
} kin;

unsigned rc_name_number(rc_store *store, rc_text name, bool is_attribute)
{
    known_name *known = rc_dict_get(&store->names_by_text[is_attribute], name);
    if (RC_UNLIKELY(!known)) {
        rc_require_memory(store->names.count >> RC_NAME_BITS == 0);
        known = RC_FILED(store, &store->names_by_text[is_attribute], name, known_name);
        *known = (known_name){rc_store_text(store, name), (unsigned)store->names.count,
                              .is_attribute = is_attribute};
        *RC_PUSH(store, store->names) = known;
    }
    return known->number;
}

rc_text rc_datum_name(const rc_store *store, const rc_datum *datum)
{
    return store->names.items[datum->name]->text;
}

rc_data rc_data_names(rc_store *store, rc_data data)
{
    rc_data names = {0};
    rc_data_reserve(store, &names, data.count);
    for (size_t i = 0; i < data.count; i++)
        rc_data_add_text(store, &names, rc_datum_name(store, data.items[i]), RC_FORM_TEXT);
    return names;
}

rowcast_kind rc_kind_of_names(rc_data names)
{
    rowcast_kind kind = ROWCAST_I32;
    for (size_t i = 0; i < names.count; i++) {
        rc_text text = rc_datum_text(names.items[i]);
        const char *end = text.data + text.length;
        int64_t value = 0;
        if (rc_scan_integer(text.data, end, &value) != end || rc_text_is(text, "-0"))
            return ROWCAST_STRING;
        if (value < INT32_MIN || value > INT32_MAX)
            kind = ROWCAST_I64;
    }
    return kind;
}

static rc_member *member_for(rc_store *store, rc_members *members, rc_dict *kins, known_name *name)
{
    if (RC_UNLIKELY(name->pass != store->pass)) {
        kin *same = RC_FILED(store, kins, rc_store_fold(store, name->text), kin);
        if (same->pass != store->pass || same->are_apart) {
            *same = (kin){store->pass, members->count, same->are_apart};
            *RC_PUSH(store, *members) = (rc_member){name->text, .has_twin = same->are_apart};
        }
        name->pass = store->pass;
        name->place = same->place;
        members->items[name->place].has_attribute |= name->is_attribute;
    }
    return &members->items[name->place];
}

/** The next room for a member that `count` of the first `seen` parents have, out of `all`. */
static size_t room_for(size_t count, size_t seen, size_t all)
{
    size_t expected = count * (all / seen + 1);
    return RC_MIN(RC_MIN(8 * count, expected) + 1, all);
}

static rc_members sort_children(rc_store *store, rc_data parents, rc_dict *kins)
{
    rc_members members = {RC_MAKE(store, rc_member, 1), 0};
    store->pass++;
    for (size_t parent = 1; parent <= parents.count; parent++) {
        for (RC_EACH_CHILD(child, rc_data_at(parents, parent - 1))) {
            rc_member *member = member_for(store, &members, kins, store->names.items[child->name]);
            if (member->last_parent == parent) {
                member->repeats = true;
                member->has_twin |= member->data.items[member->data.count - 1]->name != child->name;
            }
            member->last_parent = parent;
            if (member->last_owner != parent && !rc_datum_is(child, RC_IS_NOTHING)) {
                member->last_owner = parent;
                member->owners++;
            }
            if (member->data.count == member->data.room && !member->repeats)
                rc_data_reserve(store, &member->data,
                                room_for(member->data.count, parent, parents.count));
            rc_data_add(store, &member->data, child);
        }
    }
    return members;
}

rc_members rc_gather(rc_store *store, rc_data parents)
{
    rc_dict kins = {0};
    rc_members members = sort_children(store, parents, &kins);
    bool has_twins = false;
    for (size_t i = 0; i < members.count; i++) {
        const rc_member *member = &members.items[i];
        if (member->has_twin || (member->has_attribute && member->repeats))
            has_twins = RC_FILED(store, &kins, rc_store_fold(store, member->name), kin)->are_apart =
                true;
    }
    return has_twins ? sort_children(store, parents, &kins) : members;
}

bool rc_has_member(rc_members members, rc_text name)
{
    for (size_t i = 0; i < members.count; i++)
        if (rc_names_match(members.items[i].name, name))
            return true;
    return false;
}

double rc_likeness(rc_store *store, rc_data parents)
{
    /* The first ones say enough, and a large file is not walked once more. */
    parents.count = RC_MIN(parents.count, 256);
    rc_members members = rc_gather(store, parents);
    double pairs = 0;
    double total = 0;
    for (size_t i = 0; i < members.count; i++) {
        double count = (double)RC_MAX(members.items[i].owners, 1);
        pairs += count * (count - 1);
        total += count * ((double)parents.count - 1);
    }
    return total > 0 ? pairs / total : 0;
}
