#!/usr/bin/env bash
# Solves one position as many jobs under GNU parallel. docs/proofs.md describes it.
# It must run under macOS's bash 3.2, where `set -u` takes an empty array for an unset one. Hence ${a[@]+"${a[@]}"}.
set -euo pipefail

usage() {
  cat <<'END'
Usage: solve_in_parallel.sh [OPTIONS] POSITION FOLDER [-- OPTIONS OF GNU PARALLEL]

Solves POSITION as many jobs, and keeps their results in FOLDER. Run it again to go on.

  --board WxH, --connect N   The rules
  --weak                     Find only the result
  --plies N                  How many plies further on the jobs are [default: 2]
  --threads N, --hash MB     For each job [default: one thread]
  --head N                   Run only the N most doubtful jobs of each round
  --prove FILE               Have each job write a certificate, and put them together in FILE

Example: solve_in_parallel.sh --board 9x6 --weak startpos 9x6 -- --sshlogin :,host1,host2
Every host needs fourline, bash and rsync on its PATH.
END
}

fail() {
  echo "error: $1" >&2
  exit "${2:-1}"
}

rules=() operands=() hash=() plies=2 threads=1 jobs_per_round='$' certificate=
while (($#)); do
  case $1 in
  --board | --connect | --plies | --threads | --hash | --head | --prove) (($# > 1)) || fail "$1 needs a value" 2 ;;
  esac
  case $1 in
  --board | --connect) rules+=("$1" "$2") && shift ;;
  --weak) rules+=("$1") ;;
  --plies) plies=$2 && shift ;;
  --threads) threads=$2 && shift ;;
  --hash) hash=("$1" "$2") && shift ;;
  --head) jobs_per_round=$2 && shift ;;
  --prove) certificate=$2 && shift ;;
  --help) usage && exit ;;
  --) shift && break ;;
  -*) fail "unknown option $1: see --help" 2 ;;
  *) operands+=("$1") ;;
  esac
  shift
done
((${#operands[@]} == 2)) || fail "give one position and one folder: see --help" 2
count_or_last='^([1-9][0-9]*|[$])$'
[[ $jobs_per_round =~ $count_or_last ]] || fail "--head needs a number from 1" 2
command -v fourline >/dev/null || fail "fourline is not on the PATH"
[[ $(parallel --version 2>/dev/null) == GNU* ]] || fail "GNU parallel is not on the PATH"

position=${operands[0]}
checkpoints=${operands[1]}/checkpoints
results=$checkpoints
# GNU parallel fills these in, and quotes them. A FEN has characters that a file's name cannot.
job='{}' name='{= s/[^[:alnum:]]/_/g =}'
solver=$(printf '%q ' ${rules[@]+"${rules[@]}"} ${hash[@]+"${hash[@]}"} \
  --threads "$threads" --from "$checkpoints" --checkpoint "$checkpoints/")
solver=${solver% }$name
if [[ $certificate ]]; then
  results=${operands[1]}/certificates
  command="fourline prove $job $solver --out $(printf %q "$results")/$name"
  merging=(--out "$certificate" ${hash[@]+"${hash[@]}"})
else
  command="echo $job | fourline solve $solver"
  merging=()
fi
split=(${rules[@]+"${rules[@]}"} --plies "$plies" "$position" "$results")

# The jobs are quoted for bash. A host would otherwise run them in its $SHELL, and do nothing if that is not set.
export PARALLEL_SHELL=bash
mkdir -p "$results"
previous=
while true; do
  jobs=$(fourline split "${split[@]}" | sed -n "1,${jobs_per_round}p")
  [[ $jobs ]] || break
  [[ $jobs != "$previous" ]] || fail "the results of the last round are not in $results"
  previous=$jobs
  echo "jobs in this round: $(grep -c '' <<<"$jobs")" >&2
  # Standard output is for the answer alone.
  parallel --halt soon,fail=1 --tag --line-buffer --return "$results/$name" ${1+"$@"} \
    "mkdir -p $(printf '%q ' "$checkpoints" "$results")&& $command" <<<"$jobs" >&2 ||
    fail "a job failed. When that is mended, the same command goes on"
done
fourline merge "${split[@]}" ${merging[@]+"${merging[@]}"}
