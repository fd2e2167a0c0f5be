/* A tour of the game's data: game DATA_FOLDER [LANGUAGE]. The client lacks the server's parts. */
#include "game.rowcast.h"

/** A rule that no schema can state. Its faults get a file and a line like any other. */
static void check_upgrades(const rowcast_db *db, rowcast_rules *rules, void *user)
{
    (void)user;
    game_item_rows items = game_item_all(db);
    for (size_t i = 0; i < items.count; i++) {
        const game_item *item = &items.items[i];
        if (item->upgrade && item->upgrade->price <= item->price)
            rowcast_rules_report(rules, ROWCAST_ERROR, item, "upgrade", "%s must cost more than %s",
                                 item->upgrade->name, item->name);
    }
}

static void show_items(const rowcast_db *db)
{
    printf("Upgrades:");
    for (const game_item *item = game_item_get(db, 1001); item; item = item->upgrade)
        printf(" %s%s", item->name, item->upgrade ? " ->" : "\n");

    const game_balance *balance = game_balance_get(db);
    printf("For %d gold:\n", balance->starting_gold);
    game_item_matches affordable = game_item_by_price_range(db, 1, balance->starting_gold);
    for (size_t i = 0; i < affordable.count; i++) {
        const game_item *item = game_item_match(affordable, i);
        printf("  %s, %d%s\n", item->name, item->price,
               item->traits & GAME_TRAIT_STACKABLE ? " each" : "");
    }

    const game_recipe *recipe = game_recipe_get(db, "ember_blade");
    if (!recipe)
        return;
    printf("%s is made of:\n", recipe->makes->name);
    for (size_t i = 0; i < recipe->needs.count; i++)
        printf("  %d x %s\n", recipe->needs.items[i].count, recipe->needs.items[i].item->name);
}

static void show_reward(const game_effect *effect)
{
    switch (effect->kind) {
    case GAME_EFFECT_GOLD: printf("  reward: %d gold\n", effect->gold->amount); break;
    case GAME_EFFECT_GIFT: printf("  reward: %s\n", effect->gift->item->name); break;
    case GAME_EFFECT_BUNDLE:
        for (size_t i = 0; i < effect->bundle->effects.count; i++)
            show_reward(&effect->bundle->effects.items[i]);
        break;
    }
}

static void show_quest(const game_quest *quest)
{
    const game_monster *target = quest->target;
    printf("%s: defeat %d x %s (level %d)\n", quest->title, quest->kills, target->name,
           target->level);
    if (quest->after)
        printf("  after: %s\n", quest->after->title);
    const float *resistance = game_map_element_to_f32_get(target->resists, GAME_ELEMENT_FIRE);
    if (resistance)
        printf("  resists fire: %.0f%%\n", *resistance * 100);
#if GAME_SERVER
    for (size_t i = 0; i < target->drops.count; i++) {
        const game_drop *drop = &target->drops.items[i];
        printf("  drops: %s, %.0f%%\n", drop->item->name, drop->chance * 100);
    }
#endif
    show_reward(&quest->reward);
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        fprintf(stderr, "usage: game DATA_FOLDER [LANGUAGE]\n");
        return 2;
    }
    rowcast_options options = ROWCAST_OPTIONS_INIT;
    options.variant = argc > 2 ? argv[2] : NULL;
    options.rules = check_upgrades;

    rowcast_db *db;
    rowcast_report *report;
    rowcast_status status = rowcast_open(&game_schema, argv[1], &options, &db, &report);
    rowcast_report_print(report, stderr);
    rowcast_report_free(report);
    if (status != ROWCAST_OK)
        return 1;

    show_items(db);
    game_quest_rows quests = game_quest_all(db);
    for (size_t i = 0; i < quests.count; i++)
        show_quest(&quests.items[i]);
#if GAME_SERVER
    const game_stock *stock = game_stock_get(db, "Smithy", 2);
    if (stock && stock->coupon)
        printf("The smithy takes the coupon %s for %s\n", stock->coupon, stock->item->name);
#endif

    rowcast_close(db);
    return 0;
}
