#!/usr/bin/env bash
# Runs a command with LOCKSTEP_DISTILGPT2 naming the model's folder, which is kept in the user's
# cache. Exits with 77 if the files cannot be fetched.
set -euo pipefail
hub=${HF_ENDPOINT:-https://huggingface.co}/distilbert/distilgpt2/resolve/main
folder=${XDG_CACHE_HOME:-$HOME/.cache}/lockstep/models/distilgpt2
mkdir -p "$folder"

# These are the files from which distilgpt2.json was made. One gets its name only once it is whole.
while read -r sum name; do
  [[ ! -f $folder/$name ]] || continue
  part=$folder/$name.$$
  trap 'rm -f "$part"' EXIT
  if ! curl -fsSL --connect-timeout 30 --retry 2 -o "$part" "$hub/$name"; then
    echo "Cannot fetch $hub/$name. To run this test, put that file in $folder."
    exit 77
  fi
  if ! sha256sum --check --quiet <<<"$sum  $part"; then
    echo "$hub/$name has changed. Run reference.py again, and update the sums in $0."
    exit 1
  fi
  mv "$part" "$folder/$name"
done <<'END'
4ec5947c1d59fee6212cdf3b0ec1a53eac02092554c5ff0a733488cbd2c64f3a config.json
8414cab924d8b9b33013f0d221c5862f365ee9be39c5c2bfae8a5a9e970478a6 tokenizer.json
196139668be63f3b5d6574427317ae82f612a97c5d1cdaf36ed2256dbf636783 vocab.json
1ce1664773c50f3e0cc8842619a93edc4624525b728b188a9e0be33b7726adc5 merges.txt
e1ff18884359fe8beb795a5f414feb85a6ce3d929ad019c0d958c039d2b94a1b model.safetensors
END

LOCKSTEP_DISTILGPT2=$folder "$@"
