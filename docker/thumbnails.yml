# Copy this to .github/workflows/ in a repository of models. It draws a gallery of them, fails if one
# is broken, and on a pull request shows what changed. It needs no secret and no variable, which a
# fork's pull request would not get.
name: Thumbnails

on: [push, pull_request]

permissions:
  contents: read

env:
  ASSETS: assets # the folder with the models
  RAYPOST_IMAGE: ghcr.io/${{ github.repository_owner }}/raypost # where you pushed it, in public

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

      - uses: actions/checkout@v5
        if: github.event_name == 'pull_request'
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: .base
          lfs: true
          persist-credentials: false

      - name: Draw the catalogue
        run: |
          docker run --rm --read-only --network none --user "$(id -u):$(id -g)" \
            --env GITHUB_ACTIONS --volume "$PWD:/data" "${RAYPOST_IMAGE,,}" \
            render "$ASSETS" --size 256 --gallery --out-dir thumbnails/gallery

      - name: Show what changed
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        run: |
          mkdir -p ".base/$ASSETS"
          docker run --rm --read-only --network none --user "$(id -u):$(id -g)" \
            --volume "$PWD:/data" "${RAYPOST_IMAGE,,}" \
            diff ".base/$ASSETS" "$ASSETS" --out-dir thumbnails/changes || status=$?
          cat thumbnails/changes/summary.md >> "$GITHUB_STEP_SUMMARY"
          exit "${status-0}"

      - uses: actions/upload-artifact@v5
        if: ${{ !cancelled() }}
        with:
          name: thumbnails
          path: thumbnails
