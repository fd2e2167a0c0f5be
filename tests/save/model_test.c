/* Random setters, groups, flushes and reopens, against a model in memory. */
#include <string.h>

#include "disk.h"
#include "record/value.h"
#include "saves.h"

enum { KEYS = 6, MOST_VISITS = 20, MOST_STACKS = 12, MOST_GROUPS = 3 };

/* Each in the order of its map. As text, they would sort in another. */
static const int32_t island_keys[KEYS] = {-20, -3, 0, 2, 10, 100};
static const char *const texts[KEYS] = {"", "%", "a", "a-b", "a/b", "a0"};

typedef struct island {
    bool present;
    int32_t coins;
    const char *name;
    int32_t visits[MOST_VISITS];
    size_t visit_count;
} island;

/** It holds no pointer into itself, so a copy is a state to roll back to. */
typedef struct model {
    int64_t gold;
    const char *motto;
    const t_item *weapon;
    island islands[KEYS];
    t_optional_i32 counts[KEYS];
    t_stack bag[MOST_STACKS];
    size_t stack_count;
    const char *pet;    /**< Its name, or NULL. */
    const char *friend; /**< The pet's. */
    int reward;         /**< 0 is absent, 1 nothing, and more an amount of gold. */
} model;

/** A model in the save's own types. */
typedef struct picture {
    t_player player;
    t_entry_i32_to_island islands[KEYS];
    t_entry_string_to_i32 counts[KEYS];
    t_pet pets[2];
    t_gold gold;
} picture;

static t_island island_of(const island *from)
{
    return (t_island){from->coins, from->name, {from->visits, from->visit_count}};
}

static const t_player *draw(const model *from, picture *into)
{
    static const t_nothing nothing = {0};
    t_player *player = &into->player;
    *player = (t_player){.gold = from->gold,
                         .name = "",
                         .weapon = from->weapon,
                         .settings = {0.5F, T_MODE_NORMAL, "en"},
                         .islands = {into->islands, 0},
                         .counts = {into->counts, 0},
                         .bag = {from->bag, from->stack_count},
                         .best = {true, 5},
                         .motto = from->motto,
                         .pet = from->pet ? into->pets : NULL,
                         .reward = {from->reward > 0, {T_REWARD_GOLD, {.gold = &into->gold}}}};
    for (int i = 0; i < KEYS; i++) {
        if (from->islands[i].present)
            into->islands[player->islands.count++] =
                (t_entry_i32_to_island){island_keys[i], island_of(&from->islands[i])};
        if (from->counts[i].present)
            into->counts[player->counts.count++] =
                (t_entry_string_to_i32){texts[i], from->counts[i].value};
    }
    into->pets[0] = (t_pet){from->pet, from->friend ? &into->pets[1] : NULL};
    into->pets[1] = (t_pet){from->friend, NULL};
    into->gold.amount = from->reward;
    if (from->reward == 1)
        player->reward.value = (t_reward){T_REWARD_NOTHING, {.nothing = &nothing}};
    return player;
}

typedef struct game {
    test_random random;
    rowcast_db *db;
    rowcast_save *save; /**< NULL changes only the model, since setters refuse it. */
    model now;
} game;

static size_t below(game *self, size_t limit)
{
    return (size_t)test_random_below(&self->random, limit);
}

static void take_out(void *items, size_t *count, size_t size, size_t position)
{
    char *item = (char *)items + position * size;
    memmove(item, item + size, (--*count - position) * size);
}

static rowcast_status change_island(game *self)
{
    size_t which = below(self, KEYS);
    int32_t key = island_keys[which];
    int32_t number = (int32_t)below(self, 4);
    island *own = &self->now.islands[which];
    size_t choice = below(self, 8);
    if (choice == 0 && own->present) {
        own->present = false;
        return t_player_remove_islands(self->save, key);
    }
    if (!own->present)
        *own = (island){true, 7, "", {0}, 0};
    size_t position = below(self, own->visit_count + 1);
    if (choice == 1 && position < own->visit_count) {
        own->visits[position] = number;
        return t_player_set_islands_visits(self->save, key, position, number);
    }
    if (choice < 4 && position < own->visit_count) {
        take_out(own->visits, &own->visit_count, sizeof *own->visits, position);
        return t_player_remove_islands_visits(self->save, key, position);
    }
    if (choice < 7 && own->visit_count < MOST_VISITS) {
        own->visits[own->visit_count++] = number;
        return t_player_append_islands_visits(self->save, key, number);
    }
    own->coins = number;
    own->name = texts[number];
    own->visit_count = position;
    t_island whole = island_of(own);
    return t_player_set_islands(self->save, key, &whole);
}

static rowcast_status change_bag(game *self)
{
    model *now = &self->now;
    size_t position = below(self, now->stack_count + 2);
    t_stack stack = {t_item_get(self->db, 1 + (int32_t)below(self, 3)),
                     (uint16_t)(1 + below(self, 3))};
    if (position >= now->stack_count && now->stack_count < MOST_STACKS) {
        now->bag[now->stack_count++] = stack;
        return t_player_append_bag(self->save, &stack);
    }
    position %= now->stack_count;
    if (below(self, 2)) {
        now->bag[position].item = stack.item;
        return t_player_set_bag_item(self->save, position, stack.item);
    }
    take_out(now->bag, &now->stack_count, sizeof stack, position);
    return t_player_remove_bag(self->save, position);
}

static rowcast_status change_other(game *self)
{
    model *now = &self->now;
    rowcast_save *save = self->save;
    size_t number = below(self, KEYS);
    const char *text = number ? texts[below(self, KEYS)] : NULL;
    picture whole;
    switch (below(self, 7)) {
    case 0: return t_player_set_gold(save, now->gold = (int64_t)number);
    case 1: return t_player_set_motto(save, now->motto = text);
    case 2: return t_player_set_weapon(save, now->weapon = t_item_get(self->db, (int32_t)number));
    case 3: now->reward = (int)number; return t_player_set_reward(save, draw(now, &whole)->reward);
    case 4:
        now->pet = now->pet ? now->pet : "Rex";
        now->friend = text;
        return t_player_set_pet_friend(save, text ? &(t_pet){text, NULL} : NULL);
    case 5:
        now->pet = text;
        now->friend = NULL;
        return t_player_set_pet(save, draw(now, &whole)->pet);
    default:
        now->counts[number] = (t_optional_i32){!now->counts[number].present, (int32_t)now->gold};
        return now->counts[number].present
                   ? t_player_set_counts(save, texts[number], (int32_t)now->gold)
                   : t_player_remove_counts(save, texts[number]);
    }
}

static rowcast_status change(game *self)
{
    size_t choice = below(self, 3);
    return (choice == 0 ? change_island : choice == 1 ? change_bag : change_other)(self);
}

/** Changes the model in several places, and then sets the whole save at once. */
static rowcast_status change_all(game *self)
{
    rowcast_save *save = self->save;
    picture whole;
    self->save = NULL;
    for (size_t count = below(self, 12); count; count--)
        change(self);
    self->save = save;
    return rowcast_save_set(save, t_schema.saves[0], NULL, 0, draw(&self->now, &whole));
}

static void compare(const game *self, int step)
{
    picture whole;
    if (!rc_value_equal(t_schema.saves[0], t_player_view(self->save), draw(&self->now, &whole)))
        ck_abort_msg("at step %d the save is %s", step,
                     save_json(self->save, t_schema.saves[0], ""));
}

static void count_call(rowcast_save *save, const char *path, void *calls)
{
    (void)save, (void)path;
    ++*(size_t *)calls;
}

static void play(uint64_t seed, unsigned delay_ms)
{
    const char *path = save_path();
    rowcast_save_options options = disk_options(delay_ms);
    game self = {{seed}, save_items(&t_schema, ALL_ITEMS), NULL, {.gold = 2000}};
    model begun[MOST_GROUPS];
    size_t groups = 0;
    size_t calls = 0;
    self.save = save_open(path, self.db, &options);
    for (int step = 0; step < (SANITIZED ? 4000 : 10000); step++) {
        size_t choice = below(&self, 200);
        rowcast_status status = ROWCAST_OK;
        if (choice < 6 && groups < MOST_GROUPS) {
            begun[groups++] = self.now;
            status = rowcast_save_begin(self.save);
        } else if (choice < 12 && groups) {
            self.now = begun[--groups];
            status = rowcast_save_rollback(self.save);
        } else if (choice < 20 && groups) {
            groups--;
            status = rowcast_save_commit(self.save);
        } else if (choice == 20) {
            /* An open group is lost. */
            status = rowcast_save_close(self.save, NULL);
            status = groups && status == ROWCAST_ERROR_ARGUMENT ? ROWCAST_OK : status;
            self.now = groups ? begun[0] : self.now;
            groups = 0;
            self.save = save_open(path, self.db, &options);
            if (below(&self, 2))
                OK(rowcast_save_listen(self.save, "", count_call, &calls));
        } else if (choice < 23) {
            status = groups ? rowcast_save_flush(self.save, NULL)
                            : rowcast_save_rebind(self.save, self.db, NULL);
        } else {
            status = choice < 33 ? change_all(&self) : change(&self);
        }
        if (status)
            ck_abort_msg("step %d: %s", step, rowcast_save_refusal(self.save));
        compare(&self, step);
    }
    ck_assert_uint_gt(calls, 300);
    rowcast_save_close(self.save, NULL);
    rowcast_close(self.db);
}

START_TEST(the_save_follows_the_model_with_a_busy_timer)
{
    play(1, 1);
    play(2, 1);
}
END_TEST

START_TEST(the_save_follows_the_model_when_much_is_coalesced)
{
    play(3, NEVER);
    play(4, NEVER);
}
END_TEST

/** Opens, plays and rebinds with one allocation failing. A step that fails must change nothing. */
static bool survives_allocation(const char *played, rowcast_db *db, model start, size_t fail_at)
{
    test_allocator allocator;
    test_allocator_init(&allocator, fail_at);
    rowcast_save_options options = disk_options(NEVER);
    options.allocator = &allocator.hooks;
    const char *path = played ? disk_copy(played) : save_path();
    game self = {{5}, db, NULL, start};
    size_t calls = 0;
    rowcast_status status = t_player_open(path, db, &options, &self.save, NULL);
    if (status == ROWCAST_OK) {
        rowcast_save_listen(self.save, "", count_call, &calls);
        for (int step = 0; step < 24; step++) {
            model before = self.now;
            status = step == 12 ? rowcast_save_rebind(self.save, db, NULL)
                                : (step % 12 == 5 ? change_all : change)(&self);
            if (status == ROWCAST_ERROR_MEMORY)
                self.now = before;
            else if (status)
                ck_abort_msg("step %d gave %d", step, status);
            compare(&self, step);
        }
        if (rowcast_save_flush(self.save, NULL) != ROWCAST_OK)
            OK(rowcast_save_flush(self.save, NULL));
        OK(rowcast_save_close(self.save, NULL));
    } else {
        ck_assert_int_eq(status, ROWCAST_ERROR_MEMORY);
    }
    ck_assert_uint_eq(allocator.blocks, 0);
    options.allocator = NULL;
    self.save = save_open(path, db, &options);
    compare(&self, -1);
    OK(rowcast_save_close(self.save, NULL));
    return allocator.failed;
}

START_TEST(each_allocation_may_fail)
{
    const char *path = save_path();
    rowcast_save_options options = disk_options(NEVER);
    game self = {{9}, save_items(&t_schema, ALL_ITEMS), NULL, {.gold = 2000}};
    ck_assert(survives_allocation(NULL, self.db, self.now, 1));
    self.save = save_open(path, self.db, &options);
    for (int step = 0; step < 30; step++)
        OK(change(&self));
    OK(rowcast_save_close(self.save, NULL));
    size_t fail_at = 1;
    while (survives_allocation(path, self.db, self.now, fail_at))
        fail_at++;
    ck_assert_uint_gt(fail_at, 100);
    rowcast_close(self.db);
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE("model", the_save_follows_the_model_with_a_busy_timer,
                      the_save_follows_the_model_when_much_is_coalesced, each_allocation_may_fail);
}
