# Packs the tree that scripts/release has built. That has its own libraries, so it goes into any
# environment without changing what else is there.
package:
  name: crashfold
  version: ${{ env.get("CRASHFOLD_VERSION") }}

source:
  path: ${{ env.get("CRASHFOLD_TREE") }}
  target_directory: tree
  use_gitignore: false

build:
  script:
    - cp -a tree/. "$PREFIX"
    - rm -r "$PREFIX"/lib/{systemd,sysusers.d,tmpfiles.d} "$PREFIX/share/modulefiles"
  dynamic_linking:
    binary_relocation: false
    overlinking_behavior: ignore

requirements:
  run:
    - __glibc >=2.28

tests:
  - script:
      - crashfold --version

about:
  summary: Crash backtrace symbolizer and deduplicator
  license: Apache-2.0
