#!/usr/bin/env bash
# Checks throughway for other systems from x86-64 Debian.
#
#   types    runs clippy for macOS on ARM and for Windows
#   arm      builds for ARM Linux, and runs the checks below under qemu
#   windows  builds for Windows, and runs the checks below under Wine
#
# The compilers come from conda-forge through micromamba. The last two also need a release build to compare
# with, and these Debian packages:
# qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross wine wine64 gcc-mingw-w64-x86-64
set -euo pipefail
cd "$(dirname -- "${BASH_SOURCE[0]}")/.."
root=$PWD
native=${NATIVE:-$root/target/release/throughway}
toolchain=${TOOLCHAIN:-$root/target/other-toolchain}
export CARGO_TARGET_DIR=$root/target/other-systems
if [[ ! -x $toolchain/bin/cargo ]]; then
    micromamba create --quiet --yes --prefix "$toolchain" --override-channels --channel conda-forge \
        {rust,rust-src,rust-std-aarch64-apple-darwin,rust-std-x86_64-pc-windows-msvc}=1.96
fi
PATH=$toolchain/bin:$PATH
export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=gcc
# An unoptimised build is too slow under emulation, and a fully optimised one takes too long to make.
# The standard library is built too, as conda-forge has none for these two targets.
quick=(-Zbuild-std --locked --release --config profile.release.opt-level=1 --config profile.release.codegen-units=16)

check_types() {
    for target in aarch64-apple-darwin x86_64-pc-windows-msvc; do
        # Type checking needs no C library, and there is no C compiler for these targets here.
        local clippy=(cargo clippy --locked --target "$target" --config "target.$target.zstd.rustc-link-lib=[]")
        "${clippy[@]}" -- --deny warnings
        "${clippy[@]}" --no-default-features -- --deny warnings
    done
}

expect() {
    [[ $2 == "$3" ]] || { printf '%s: expected %s, found %s\n' "$1" "$3" "$2" >&2 && exit 1; }
}

# says CODE TEXT ARGUMENT...: throughway must exit with that code, and print that text.
says() {
    local code=0
    "${throughway[@]}" "${@:3}" > said 2>&1 || code=$?
    grep -qF -- "$2" said || expect "${*:3}" "$(< said)" "$2"
    expect "${*:3}" "$code" "$1"
}

# Needs ${throughway[@]}, and ${contestant[@]} as throughway would start it.
check_behaviour() {
    cp "$root"/data/*.in "$root"/data/*.out .
    while IFS=: read -r checksum arguments; do
        read -ra words <<< "$arguments"
        expect "gen$arguments" "$("${throughway[@]}" gen "${words[@]}" < /dev/null | cksum)" "$checksum"
    done < <(cat "$root"/tests/cli/pinned-*.txt)
    for puzzle in traffic mari maze; do
        "${throughway[@]}" solve "$puzzle.in" -o answers
        cmp answers "$puzzle.out"
        gzip < "$puzzle.in" | "${throughway[@]}" solve | cmp - "$puzzle.out"
        "$native" gen "$puzzle" --count 300 --seed 1 -o corpus --answers expected
        "${throughway[@]}" solve corpus | cmp - expected
    done
    says 2 'is an input too' solve maze.in -o ./maze.in
    says 0 'valid' validate maze.in
    says 0 'ok' check maze.in maze.out
    says 0 'start' show traffic.in
    says 0 'duplicates' stats traffic.in
    says 0 'car,orientation' filter traffic.in --to csv
    says 0 '345 minimal puzzles' census --vehicles 1..4
    says 0 '' suite maze --out-dir suite
    says 1 'WA, shrunk to 1 scenario of 1 path' stress maze --seed 1 --time-limit 20s -- "${contestant[@]}" maze one-way
    says 1 'WA' grade throughway-finds/*.in --time-limit 20s --cmd "${contestant[*]} maze one-way"
    echo "all checks passed"
}

enter_scratch() {
    scratch=$(mktemp -d)
    trap 'rm -rf -- "$scratch"' EXIT
    cd "$scratch"
}

check_arm() {
    local target=aarch64-unknown-linux-gnu
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
    RUSTC_BOOTSTRAP=1 cargo build "${quick[@]}" --target "$target" --bins --example contestant
    export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu
    throughway=(qemu-aarch64 "$CARGO_TARGET_DIR/$target/release/throughway")
    contestant=(qemu-aarch64 "$CARGO_TARGET_DIR/$target/release/examples/contestant")
    enter_scratch
    check_behaviour
}

check_windows() {
    local target=x86_64-pc-windows-gnu startup
    # Cargo does not build the standard library's start-up objects.
    startup=$toolchain/lib/rustlib/$target/lib
    mkdir -p "$startup"
    export RUSTC_BOOTSTRAP=1
    for object in rsbegin rsend; do
        rustc --target "$target" --emit obj -o "$startup/$object.o" "$toolchain/lib/rustlib/src/rust/library/rtstartup/$object.rs"
    done
    cargo build "${quick[@]}" --target "$target" --bins --example contestant
    enter_scratch
    mkdir bin
    cp "$CARGO_TARGET_DIR/$target"/release/{throughway,examples/contestant}.exe bin
    # Wine 8 lacks this library, whose one function Rust needs.
    x86_64-w64-mingw32-gcc -shared -x c - -o bin/bcryptprimitives.dll -ladvapi32 <<'END'
unsigned char SystemFunction036(void *, unsigned long);
__declspec(dllexport) int ProcessPrng(void *bytes, unsigned long long count) { return SystemFunction036(bytes, count); }
END
    x86_64-w64-mingw32-gcc -O1 "$root/tests/scripts/misbehave.c" -o bin/misbehave.exe
    export WINEPREFIX=$CARGO_TARGET_DIR/wine WINEDEBUG=-all
    wineboot --init > /dev/null 2>&1
    throughway=(wine bin/throughway.exe)
    contestant=('bin\contestant.exe')
    check_behaviour
    # This is not checked under qemu, where a program cannot start itself.
    says 0 'throughway' compare maze.in --time-limit 20s --cmd "${contestant[*]} maze"
    says 1 'MLE' grade maze.in --memory-limit 64M --cmd 'bin\misbehave.exe memory'
    says 1 'TLE' grade maze.in --time-limit 1s --cmd 'bin\misbehave.exe parent'
    sleep 1
    expect 'children left after a time-out' "$(pgrep --count --full 'misbehave.exe child' || true)" 0
    echo "the limits hold"
}

case ${1-} in
    types | arm | windows) "check_$1" ;;
    *) echo "Usage: ${0##*/} types|arm|windows" >&2 && exit 2 ;;
esac
