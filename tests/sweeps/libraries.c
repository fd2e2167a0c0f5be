/*
 * Fails allocations inside libzip, zlib, Connector/C and PCRE2, and counts the blocks they hold.
 * PCRE2 takes an allocator. The others do not, so their slots for the C library's are redirected.
 */
#include <errno.h>
#include <link.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "faults.h"
#include "sweep.h"

static atomic_size_t blocks;
static atomic_size_t forgiven;

size_t libraries_blocks(void)
{
    return blocks;
}

size_t libraries_take_forgiven(void)
{
    return atomic_exchange(&forgiven, 0);
}

static void *obtain(allocation wanted, void *block)
{
    if (!flaws_would_crash(wanted) && fault_strikes(wanted.kind)) {
        forgiven += flaws_most_leaked(wanted);
        errno = ENOMEM;
        return NULL;
    }
    blocks += !block;
    block = faults_hide_from_leak_checker(realloc(block, wanted.size));
    if (block && wanted.call == BY_CALLOC)
        memset(block, 0, wanted.size);
    if (block && wanted.call == BY_STRDUP)
        memcpy(block, wanted.text, wanted.size);
    return block;
}

static void release(void *block)
{
    blocks -= block != NULL;
    free(block);
}

/* Libraries that call the C library -------------------------------------------------------- */

typedef void function(void);

static const char *const replaced[] = {"malloc", "calloc", "realloc", "strdup", "__strdup", "free"};

typedef struct library {
    const char *file; /**< How its name starts. */
    function *replacements[RC_COUNT(replaced)];
} library;

#define LIBRARY(name, file, kind)                                                                  \
    static void *name##_malloc(size_t size)                                                        \
    {                                                                                              \
        return obtain((allocation){kind, BY_MALLOC, size, NULL}, NULL);                            \
    }                                                                                              \
    static void *name##_calloc(size_t count, size_t size)                                          \
    {                                                                                              \
        return obtain((allocation){kind, BY_CALLOC, count * size, NULL}, NULL);                    \
    }                                                                                              \
    static void *name##_realloc(void *block, size_t size)                                          \
    {                                                                                              \
        return obtain((allocation){kind, BY_REALLOC, size, NULL}, block);                          \
    }                                                                                              \
    static char *name##_strdup(const char *text)                                                   \
    {                                                                                              \
        return obtain((allocation){kind, BY_STRDUP, strlen(text) + 1, text}, NULL);                \
    }                                                                                              \
    static const library name = {file,                                                             \
                                 {(function *)name##_malloc, (function *)name##_calloc,            \
                                  (function *)name##_realloc, (function *)name##_strdup,           \
                                  (function *)name##_strdup, (function *)release}}

LIBRARY(libzip, "libzip.so", FAULT_LIBZIP_MEMORY);
LIBRARY(zlib, "libz.so", FAULT_ZLIB_MEMORY);
LIBRARY(connector, "libmariadb.so", FAULT_CONNECTOR_MEMORY);

/* NOLINTBEGIN(performance-no-int-to-ptr): ELF gives addresses as integers. */

/** The value of an entry in the library's dynamic section, or 0. */
static uintptr_t value_of(const struct dl_phdr_info *loaded, int tag)
{
    const ElfW(Phdr) *header = loaded->dlpi_phdr;
    while (header->p_type != PT_DYNAMIC)
        header++;
    const ElfW(Dyn) *entry = (const void *)(loaded->dlpi_addr + header->p_vaddr);
    while (entry->d_tag != DT_NULL && entry->d_tag != tag)
        entry++;
    return entry->d_tag == tag ? entry->d_un.d_val : 0;
}

/** Only some loaders add the library's base to these entries. */
static const void *address_of(const struct dl_phdr_info *loaded, int tag)
{
    uintptr_t value = value_of(loaded, tag);
    return (const void *)(value < loaded->dlpi_addr ? loaded->dlpi_addr + value : value);
}

/** The loader may have made the slot read-only. */
static void fill_slot(uintptr_t slot, function *replacement)
{
    uintptr_t page_size = (uintptr_t)sysconf(_SC_PAGESIZE);
    void *page = (void *)(slot - slot % page_size);
    ck_assert_int_eq(mprotect(page, page_size, PROT_READ | PROT_WRITE), 0);
    *(function **)slot = replacement;
}

/* NOLINTEND(performance-no-int-to-ptr) */

/** `format` is DT_REL or DT_RELA. Entries of both start alike. */
static void redirect_table(const struct dl_phdr_info *loaded, const library *wanted, int table_tag,
                           int size_tag, uintptr_t format)
{
    const ElfW(Sym) *symbols = address_of(loaded, DT_SYMTAB);
    const char *names = address_of(loaded, DT_STRTAB);
    const char *table = address_of(loaded, table_tag);
    size_t size = value_of(loaded, size_tag);
    size_t stride = format == DT_RELA ? sizeof(ElfW(Rela)) : sizeof(ElfW(Rel));
    for (size_t at = 0; at < size; at += stride) {
        const ElfW(Rel) *entry = (const void *)(table + at);
        uint64_t info = entry->r_info;
        size_t symbol = (size_t)(sizeof(void *) == 8 ? ELF64_R_SYM(info) : ELF32_R_SYM(info));
        for (size_t i = 0; i < RC_COUNT(replaced); i++)
            if (strcmp(names + symbols[symbol].st_name, replaced[i]) == 0)
                fill_slot(loaded->dlpi_addr + entry->r_offset, wanted->replacements[i]);
    }
}

static int redirect_if_wanted(struct dl_phdr_info *loaded, size_t size, void *context)
{
    (void)size;
    const library *wanted = context;
    const char *slash = strrchr(loaded->dlpi_name, '/');
    if (!slash || strncmp(slash + 1, wanted->file, strlen(wanted->file)) != 0)
        return 0;
    redirect_table(loaded, wanted, DT_JMPREL, DT_PLTRELSZ, value_of(loaded, DT_PLTREL));
    redirect_table(loaded, wanted, DT_RELA, DT_RELASZ, DT_RELA);
    redirect_table(loaded, wanted, DT_REL, DT_RELSZ, DT_REL);
    return 1;
}

static void redirect(const library *wanted)
{
    ck_assert_msg(dl_iterate_phdr(redirect_if_wanted, (void *)wanted), "%s is not loaded",
                  wanted->file);
}

/* PCRE2 ------------------------------------------------------------------------------------ */

#if ROWCAST_WITH_PCRE2
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

/* Until they are set, PCRE2 uses its own allocator. */
static pcre2_general_context *failing;
static pcre2_compile_context *failing_compiler;

static void *pcre2_allocate(size_t size, void *user)
{
    (void)user;
    return obtain((allocation){FAULT_PCRE2_MEMORY, BY_MALLOC, size, NULL}, NULL);
}

static void pcre2_release(void *block, void *user)
{
    (void)user;
    release(block);
}

static void hook_pcre2(void)
{
    failing = pcre2_general_context_create(pcre2_allocate, pcre2_release, NULL);
    failing_compiler = pcre2_compile_context_create(failing);
    ck_assert(failing && failing_compiler);
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names. */

WRAP(pcre2_code *, pcre2_compile_8, PCRE2_SPTR pattern, PCRE2_SIZE length, uint32_t options,
     int *error, PCRE2_SIZE *offset, pcre2_compile_context *context)
{
    return __real_pcre2_compile_8(pattern, length, options, error, offset,
                                  context ? context : failing_compiler);
}

WRAP(pcre2_match_data *, pcre2_match_data_create_8, uint32_t pairs, pcre2_general_context *context)
{
    return __real_pcre2_match_data_create_8(pairs, context ? context : failing);
}

WRAP(pcre2_match_context *, pcre2_match_context_create_8, pcre2_general_context *context)
{
    return __real_pcre2_match_context_create_8(context ? context : failing);
}

/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#endif

void libraries_hook(fault_kind kind)
{
    switch (kind) {
    case FAULT_LIBZIP_MEMORY: redirect(&libzip); break;
    case FAULT_ZLIB_MEMORY: redirect(&zlib); break;
    case FAULT_CONNECTOR_MEMORY: redirect(&connector); break;
#if ROWCAST_WITH_PCRE2
    case FAULT_PCRE2_MEMORY: hook_pcre2(); break;
#endif
    default: ck_abort_msg("that is no library to hook");
    }
}
