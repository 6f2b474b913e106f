# Copy this to .github/workflows/ in a repository of models. It renders a thumbnail of each, and
# fails if one is broken. Set one of these under Settings > Secrets and variables > Actions:
#   the variable RAYPOST_URL and the secret RAYPOST_TOKEN, to use your server;
#   the variable RAYPOST_IMAGE, the name under which you pushed the image, to do without one.
name: Thumbnails

on: [push, pull_request]

permissions:
  contents: read

env:
  ASSETS: assets # the folder with the models
  SIZE: "256"
  STRICT: "true" # a warning counts as a broken asset

defaults:
  run:
    shell: bash

jobs:
  thumbnails:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          lfs: true
          persist-credentials: false

      - name: Render without a server
        if: vars.RAYPOST_URL == ''
        env:
          RAYPOST_IMAGE: ${{ vars.RAYPOST_IMAGE }}
        run: |
          docker run --rm --read-only --network none --user "$(id -u):$(id -g)" \
            --volume "$PWD:/data" "${RAYPOST_IMAGE:?set this variable, or RAYPOST_URL}" \
            render "$ASSETS" --size "$SIZE" --strict="$STRICT" --out-dir thumbnails

      - name: Render through a server
        if: vars.RAYPOST_URL != ''
        env:
          RAYPOST_URL: ${{ vars.RAYPOST_URL }}
          RAYPOST_TOKEN: ${{ secrets.RAYPOST_TOKEN }}
        run: |
          output=$PWD/thumbnails reply=$RUNNER_TEMP/reply bundle=$RUNNER_TEMP/assets.tar.gz
          cd "$ASSETS"

          # post FOLDER MODEL STRICT: sends the folder, and asks for the picture of one file in it.
          post() {
            if [ "$1" != "${packed-}" ]; then tar -czf "$bundle" -C "$1" . && packed=$1 || exit; fi
            status=$(curl --silent --show-error --retry 5 --retry-all-errors \
              --header "Authorization: Bearer $RAYPOST_TOKEN" \
              --form "assets=@$bundle" --form-string "main=${2#"$1"/}" \
              --output "$reply" --write-out '%{http_code}' \
              "${RAYPOST_URL%/}/v1/render?size=$SIZE&strict=$3") || exit
            [ "$status" = 200 ]
          }

          # Tries the model's own folder first, and goes up while a file may be missing.
          render() {
            local folder=${1%/*}
            while [ "$folder" != . ]; do
              post "$folder" "$1" true && return
              grep -qE '"code":"(missing_file|strict_warning)"' "$reply" || return
              folder=${folder%/*}
            done
            post . "$1" "$STRICT"
          }

          mapfile -d '' models < <(find . -name '.?*' -prune -o -type f -regextype egrep \
            -iregex '.*\.(obj|stl|scn|scene)' -print0 | sort -z)
          failures=0
          for model in "${models[@]}"; do
            if render "$model"; then
              install -D -m 644 "$reply" "$output/${model%.*}.png"
            else
              printf '%q: %s\n' "$ASSETS/${model#./}" "$(cat "$reply")"
              failures=$((failures + 1))
            fi
          done
          echo "$failures of ${#models[@]} failed"
          [ "$failures" -eq 0 ] && [ "${#models[@]}" -gt 0 ]

      - uses: actions/upload-artifact@v5
        if: ${{ !cancelled() }}
        with:
          name: thumbnails
          path: thumbnails
