#!/usr/bin/env bash
# train.sh FOLDER TEACHER BOOK...: labels positions and trains FOLDER/run/network.net. Run it again to resume or extend.
set -euo pipefail
folder=${1:?name a folder for the data} teacher=${2:?name the file nn-1c0000000000.nnue}
books=("${3:?name at least one file of start positions}" "${@:4}")
labels=${LABELS:-360000000} samples=${SAMPLES:-2400000000} seed=$((3 * ${SEED:-1}))

lab() {
    cargo run --quiet --release --manifest-path "$(dirname "$0")/lab/Cargo.toml" -- "$@"
}
label() {
    lab label "$folder/$1" --teacher "$teacher" "${@:2}"
}

label yardstick --books "${books[0]}" --labels $((labels / 2400 + 1)) --nodes 20000 --random-plies 0 --seed 999
label quick --books "${books[@]}" --labels "$labels" --seed $((seed - 1))
label searched --books "${books[@]}" --labels $((labels / 18 + 1)) --nodes 200 --gap 11 --seed $seed
lab train "$folder/run" --labels "$folder"/{quick,searched,searched} --yardstick "$folder/yardstick" \
    --samples "$samples" ${FROM:+--from "$FROM"}
