# Gets another machine's libraries from Debian, into $root. The system's own packages and package
# lists are left alone: apt works with a state of its own in $work/apt.

# private_apt ARCHITECTURE ARGUMENT...
private_apt() {
    local state=$work/apt
    local options=(-qq -o Dir::State="$state" -o Dir::State::status=/dev/null -o Dir::Cache="$state"
        -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts=-
        -o APT::Architecture="$1" -o APT::Architectures="$1" -o Acquire::Languages=none
        -o APT::Sandbox::User="$(id -un)")
    apt-get "${options[@]}" "${@:2}"
}

# list_packages deb|deb-src ARCHITECTURE
list_packages() {
    local key=/usr/share/keyrings/debian-archive-keyring.gpg release mirror
    release=$(. /etc/os-release && echo "$VERSION_CODENAME")
    # The mirror that the system itself uses.
    mirror=$(apt-get indextargets --format '$(REPO_URI)' "Release: $release" "Label: Debian" | sed -n 1p)
    mkdir -p "$work"/apt/{lists,archives}/partial
    echo "$1 [signed-by=$key] ${DEBIAN_MIRROR:-$mirror} $release main" >"$work/apt/sources.list"
    private_apt "$2" update
}

# unpack_linux_libraries ARCHITECTURE
unpack_linux_libraries() {
    [ ! -e "$root/complete" ] || return 0
    heading "Unpacking Debian's libraries for $1"
    list_packages deb "$1"
    private_apt "$1" install -y --download-only --no-install-recommends check libcjson-dev \
        libpcre2-dev libsqlite3-dev libxlsxwriter-dev libxml2-dev libxxhash-dev libzip-dev
    local package link
    for package in "$work"/apt/archives/*.deb; do
        dpkg-deb --extract "$package" "$root"
    done
    find "$root" -type l -lname '/*' | while read -r link; do
        ln -sfnr "$root$(readlink "$link")" "$link"
    done
    touch "$root/complete"
}

# build_source PACKAGE [CMAKE_OPTION...]: builds a static library for Windows.
build_source() {
    CC=$compiler CMAKE_GENERATOR=Ninja cmake -S "$work/sources/$1"-*/ -B "$work/sources/build/$1" \
        -Wno-dev -Wno-deprecated --no-warn-unused-cli --log-level=ERROR \
        -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_BUILD_TYPE=Plain -DCMAKE_C_FLAGS=-w \
        -DBUILD_SHARED_LIBS=OFF -DCMAKE_INSTALL_PREFIX="$root" \
        -DCMAKE_FIND_ROOT_PATH="$root;/usr/$triplet" \
        -DCMAKE_FIND_ROOT_PATH_MODE_{LIBRARY,INCLUDE}=ONLY "${@:2}" >/dev/null
    build "$work/sources/build/$1" install >/dev/null
}

# build_file NAME SOURCE: makes libNAME.a of one file.
build_file() {
    "$compiler" -w -c "$2" -o "$work/sources/$1.o"
    "$triplet-ar" rcs "$root/lib/lib$1.a" "$work/sources/$1.o"
}

# describe NAME [LINKER_FLAGS]: writes a module for pkg-config.
describe() {
    printf 'Name: %s\nDescription:\nVersion: 0\nCflags: -I%s\nLibs: -L%s %s\n' \
        "$1" "$root/include" "$root/lib" "${2:-}" >"$root/lib/pkgconfig/$1.pc"
}

# Debian has no iconv for Windows, but GLib's source holds a copy of win-iconv, without its header.
build_iconv() {
    build_file iconv "$work"/sources/glib2.0-*/glib/win_iconv.c
    cat >"$root/include/iconv.h" <<'END'
#include <stddef.h>
typedef void *iconv_t;
iconv_t iconv_open(const char *, const char *);
size_t iconv(iconv_t, char **, size_t *, char **, size_t *);
int iconv_close(iconv_t);
END
}

build_sqlite() {
    (cd "$work"/sources/sqlite3-*/ && make -f Makefile.linux-gcc TOP=. sqlite3.c >/dev/null)
    build_file sqlite3 "$work"/sources/sqlite3-*/sqlite3.c
    cp "$work"/sources/sqlite3-*/sqlite3.h "$root/include"
    describe sqlite3 -lsqlite3
}

build_windows_libraries() {
    [ ! -e "$root/complete" ] || return 0
    heading "Building Debian's sources of the libraries for Windows"
    list_packages deb-src amd64
    mkdir -p "$work/sources" "$root"/{include,lib/pkgconfig}
    (cd "$work/sources" &&
        private_apt amd64 source check cjson glib2.0 libxml2 libzip pcre2 sqlite3 >/dev/null)
    cp /usr/include/xxhash.h "$root/include"
    describe libxxhash
    build_iconv
    build_source cjson -DENABLE_{CJSON_TEST,CUSTOM_COMPILER_FLAGS}=OFF
    build_source check -DBUILD_TESTING=OFF
    describe check "-lcheck" # Its own module names a library that is not built.
    rm "$root/lib/libcheck.dll.a"
    build_source libxml2 \
        -DLIBXML2_WITH_{C14N,CATALOG,DEBUG,FTP,HTML,HTTP,LZMA,MODULES,PROGRAMS,PYTHON}=OFF \
        -DLIBXML2_WITH_{SCHEMAS,SCHEMATRON,TESTS,XINCLUDE,XPATH,XPTR,ZLIB}=OFF
    build_sqlite
    build_source pcre2 -DPCRE2_BUILD_{PCRE2GREP,TESTS}=OFF
    build_source libzip -DBUILD_{DOC,EXAMPLES,REGRESS,TOOLS}=OFF \
        -DENABLE_{BZIP2,COMMONCRYPTO,GNUTLS,LZMA,MBEDTLS,OPENSSL,WINDOWS_CRYPTO}=OFF
    touch "$root/complete"
}
