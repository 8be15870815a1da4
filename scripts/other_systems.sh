#!/usr/bin/env bash
# Tests for Arm Linux under qemu and for Windows under Wine, and checks for macOS and MSVC, from x86-64 Linux.
#
#   scripts/other_systems.sh [--quick] [arm] [windows] [check] [count]
#
# `count` is not among the defaults. It counts the instructions that each Arm tier runs for `fourline bench`.
# --quick runs only tests/smoke.rs, unoptimised. It needs `rustup target add` for the targets below, and Debian's
# qemu-user, gcc-aarch64-linux-gnu, libc6-dev-arm64-cross, wine, wine64 and gcc-mingw-w64-x86-64-win32.
set -euo pipefail
cd "$(dirname "$0")/.."

export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc QEMU_LD_PREFIX=/usr/aarch64-linux-gnu
# The default processor has pointer authentication, which is very slow to emulate.
export QEMU_CPU=cortex-a72

target=${CARGO_TARGET_DIR:-target}
tests=(--no-fail-fast)
if [[ ${1-} == --quick ]]; then
  shift
  tests=(-p fourline --test smoke)
  export CARGO_PROFILE_DEV_OPT_LEVEL=0
fi

# The tests start Arm programs, so the kernel must hand those to qemu. Linux 6.7 and later can be told so in a private
# namespace; an older one needs qemu-user-binfmt.
with_qemu() {
  local formats=/proc/sys/fs/binfmt_misc
  if [[ -e $formats/qemu-aarch64 ]]; then
    "$@"
  else
    unshare --user --map-root-user --mount bash -ec "
      mount -t binfmt_misc none $formats
      printf %s ':arm:M:16:\x03\x00\xb7\x00::$(command -v qemu-aarch64):' >$formats/register
      \"\$@\"" - "$@"
  fi
}

arm() {
  with_qemu cargo test --locked --target aarch64-unknown-linux-gnu "${tests[@]}"
}

# An emulator's time says nothing about a processor's, but its count of instructions is exact.
count() {
  cargo build --locked --release --target aarch64-unknown-linux-gnu
  local built=$target/aarch64-unknown-linux-gnu/release
  rustc -O --edition 2024 --crate-type cdylib scripts/count_instructions.rs -o "$built/count.so"
  for tier in portable neon; do
    qemu-aarch64 -plugin "$built/count.so" "$built/fourline" bench --tier "$tier" | grep -E '^(tier|nodes|instructions) '
  done
}

windows() {
  # Wine 8 needs one page at a fixed address, which a heap at a random address might take.
  local wine=(setarch --addr-no-randomize wine)
  export WINEPREFIX=$PWD/target/wine WINEDEBUG=-all CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=${wine[*]}
  local library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
  mkdir -p "$WINEPREFIX"
  [[ -e $library ]] || "${wine[@]}" wineboot --init
  # Wine 8 lacks the source of random numbers that Rust's library uses.
  [[ -e $library ]] || x86_64-w64-mingw32-gcc -shared -x c - -o "$library" <<'C'
char SystemFunction036(void *, unsigned);
__declspec(dllexport) int ProcessPrng(void *bytes, unsigned long long length) { return SystemFunction036(bytes, length); }
C
  cargo test --locked --target x86_64-pc-windows-gnu "${tests[@]}"
  scripts/in_terminal.py "${wine[@]}" "$target/x86_64-pc-windows-gnu/debug/fourline.exe"
}

check() {
  cargo check --locked --all-targets --target aarch64-apple-darwin --target x86_64-pc-windows-msvc
}

(($#)) || set -- check windows arm
for system; do
  case $system in
    arm) arm ;;
    windows) windows ;;
    check) check ;;
    count) count ;;
    *) echo "error: $system is not arm, windows, check or count" >&2 && exit 2 ;;
  esac
done
