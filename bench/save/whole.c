/* The baseline: a game that keeps its whole state in one JSON file, through cJSON. */
#include "whole.h"

#include <cJSON.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "measure.h"

static const char *const weathers[] = {"clear", "rain", "storm"};

/* Names are constants, and text is borrowed, so that cJSON copies neither. */
static void put_number(cJSON *object, const char *name, double value)
{
    cJSON_AddItemToObjectCS(object, name, cJSON_CreateNumber(value));
}

static void put_text(cJSON *object, const char *name, const char *text)
{
    cJSON_AddItemToObjectCS(object, name, cJSON_CreateStringReference(text));
}

static cJSON *print_spot(state_spot spot)
{
    cJSON *object = cJSON_CreateObject();
    put_number(object, "x", spot.x);
    put_number(object, "y", spot.y);
    return object;
}

static cJSON *print_island(const state_island *island)
{
    cJSON *object = cJSON_CreateObject();
    put_text(object, "name", island->name);
    put_number(object, "coins", island->coins);
    put_number(object, "level", island->level);
    cJSON_AddItemToObjectCS(object, "visited", cJSON_CreateBool(island->visited));
    put_text(object, "weather", weathers[island->weather]);
    cJSON_AddItemToObjectCS(object, "harbour", print_spot(island->harbour));
    put_number(object, "wood", island->wood);
    put_number(object, "stone", island->stone);
    put_number(object, "best_time", island->best_time);
    return object;
}

static char *print_player(const state_player *player)
{
    cJSON *object = cJSON_CreateObject();
    put_number(object, "gold", (double)player->gold);
    put_number(object, "gems", player->gems);
    cJSON_AddItemToObjectCS(object, "home", print_spot(player->home));
    put_text(object, "name", player->name);
    put_number(object, "seconds", (double)player->seconds);
    cJSON_AddItemToObjectCS(object, "music", cJSON_CreateBool(player->music));
    put_number(object, "volume", player->volume);
    put_text(object, "weather", weathers[player->weather]);
    cJSON_AddItemToObjectCS(
        object, "notes",
        player->notes.count ? cJSON_CreateStringArray(player->notes.items, (int)player->notes.count)
                            : cJSON_CreateArray());
    cJSON *islands = cJSON_AddObjectToObject(object, "islands");
    for (size_t i = 0; i < player->islands.count; i++) {
        char key[16];
        (void)snprintf(key, sizeof key, "%d", player->islands.items[i].key);
        cJSON_AddItemToObject(islands, key, print_island(&player->islands.items[i].value));
    }
    char *text = cJSON_PrintUnformatted(object);
    cJSON_Delete(object);
    return text;
}

void whole_write(const char *folder, const state_player *player)
{
    char *text = print_player(player);
    int home = open(folder, O_RDONLY | O_DIRECTORY);
    int file = openat(home, "slot.new", O_WRONLY | O_CREAT | O_TRUNC, 0666);
    if (!text || file < 0 || write(file, text, strlen(text)) < 0 || fdatasync(file) ||
        close(file) || renameat(home, "slot.new", home, "slot.json") || fsync(home) || close(home))
        bench_fail("cannot write slot.json");
    free(text);
}

static const cJSON *get(const cJSON *object, const char *name)
{
    const cJSON *member = cJSON_GetObjectItemCaseSensitive(object, name);
    if (!member)
        bench_fail("slot.json lacks a member");
    return member;
}

static state_weather read_weather(const cJSON *object)
{
    const char *name = get(object, "weather")->valuestring;
    state_weather weather = 0;
    while (weather < STATE_WEATHER_STORM && strcmp(weathers[weather], name) != 0)
        weather++;
    return weather;
}

static state_spot read_spot(const cJSON *object)
{
    return (state_spot){(float)get(object, "x")->valuedouble, (float)get(object, "y")->valuedouble};
}

static state_island read_island(const cJSON *object)
{
    return (state_island){.name = strdup(get(object, "name")->valuestring),
                          .coins = get(object, "coins")->valueint,
                          .level = (uint8_t)get(object, "level")->valueint,
                          .visited = cJSON_IsTrue(get(object, "visited")),
                          .weather = read_weather(object),
                          .harbour = read_spot(get(object, "harbour")),
                          .wood = get(object, "wood")->valueint,
                          .stone = get(object, "stone")->valueint,
                          .best_time = get(object, "best_time")->valuedouble};
}

static cJSON *parse(const char *folder)
{
    int home = open(folder, O_RDONLY | O_DIRECTORY);
    int file = openat(home, "slot.json", O_RDONLY);
    struct stat about;
    char *text = file < 0 || fstat(file, &about) ? NULL : malloc((size_t)about.st_size);
    if (!text || read(file, text, (size_t)about.st_size) != about.st_size)
        bench_fail("cannot read slot.json");
    close(file);
    close(home);
    cJSON *object = cJSON_ParseWithLength(text, (size_t)about.st_size);
    free(text);
    return object;
}

void whole_read(const char *folder, state_player *player)
{
    cJSON *object = parse(folder);
    const cJSON *each;
    const cJSON *list = get(object, "notes");
    const cJSON *map = get(object, "islands");
    const char **notes =
        (const char **)malloc(sizeof *notes * (size_t)(cJSON_GetArraySize(list) + 1));
    state_entry_i32_to_island *islands =
        malloc(sizeof *islands * (size_t)(cJSON_GetArraySize(map) + 1));
    *player = (state_player){.gold = (int64_t)get(object, "gold")->valuedouble,
                             .gems = get(object, "gems")->valueint,
                             .home = read_spot(get(object, "home")),
                             .name = strdup(get(object, "name")->valuestring),
                             .seconds = (int64_t)get(object, "seconds")->valuedouble,
                             .music = cJSON_IsTrue(get(object, "music")),
                             .volume = (float)get(object, "volume")->valuedouble,
                             .weather = read_weather(object),
                             .notes = {notes, 0},
                             .islands = {islands, 0}};
    cJSON_ArrayForEach(each, list) notes[player->notes.count++] = strdup(each->valuestring);
    cJSON_ArrayForEach(each, map) islands[player->islands.count++] =
        (state_entry_i32_to_island){(int32_t)strtol(each->string, NULL, 10), read_island(each)};
    cJSON_Delete(object);
}
