/* Putting a node's children in order before they become the elements of a list or map. */
#include "record/node_binding.h"

bool rc_node_gather(rc_binder *binder, rc_node *node, rc_node_bond *bond_of)
{
    rc_dict latest = {0};
    for (rc_node **link = &node->first; *link;) {
        rc_node *child = *link;
        const void *bond = bond_of(child);
        rc_dict_entry *entry = rc_dict_put(&latest, &binder->scratch, RC_BYTES_OF(bond));
        if (!entry)
            return rc_out_of_memory(binder);
        rc_node *before = entry->value;
        entry->value = child;
        if (before && before->next != child) {
            *link = child->next;
            child->next = before->next;
            before->next = child;
        } else {
            link = &child->next;
        }
    }
    return true;
}

void rc_node_pick_variant(rc_binder *binder, rc_node *node)
{
    rc_dict replaced = {0};
    for (rc_node *child = node->first; child; child = child->next) {
        bool is_wanted = rc_is_wanted_variant(binder, child->language);
        binder->segment->has_variant |= is_wanted;
        if (!is_wanted || rc_node_is_empty(child))
            continue;
        rc_dict_entry *entry = rc_dict_put(&replaced, &binder->scratch, RC_BYTES_OF(child->name));
        if (rc_binder_got(binder, entry))
            entry->value = child;
    }
    for (rc_node **link = &node->first; *link;) {
        rc_node *child = *link;
        bool stays = child->language
                         ? rc_is_wanted_variant(binder, child->language) && !rc_node_is_empty(child)
                         : !rc_dict_get(&replaced, RC_BYTES_OF(child->name));
        if (stays)
            link = &child->next;
        else
            *link = child->next;
    }
}
