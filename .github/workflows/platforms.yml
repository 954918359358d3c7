name: platforms

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  native:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, ubuntu-24.04-arm, windows-2022, macos-15, macos-15-intel]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      # Zulu has Java 8 for all five. The last one listed runs Maven.
      - uses: actions/setup-java@v4
        with:
          distribution: zulu
          java-version: |
            8
            25
            17
          cache: maven
      - name: Name the JDKs
        run: |
          for version in 8 25; do
            echo "JAVA${version}_HOME=$(printenv "JAVA_HOME_${version}_$RUNNER_ARCH")" >>"$GITHUB_ENV"
          done
      - name: Install valgrind, and let the loader's tests mount in a namespace of their own
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -q
          sudo apt-get install -q -y valgrind
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: cargo test --locked -p graft-schema -p graft-engine -p graft-toolfile -p graft-bridge
      - run: mvn -B -Psuites -pl tests/platforms,tests/faults -am package

  alpine:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, ubuntu-24.04-arm]
    needs: release
    runs-on: ${{ matrix.system }}
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: release
          path: dist
      - name: Serve a call from the release jar on musl
        run: |
          docker run --rm -v "$PWD:/src" -w /src amazoncorretto:8-alpine sh -ec '
            jar=$(ls dist/mcp-graft-*[0-9].jar)
            javac -encoding UTF-8 -cp "$jar" -d /tmp tests/platforms/src/main/java/io/github/mcpgraft/platforms/*.java
            java -cp "$jar:/tmp" io.github.mcpgraft.platforms.HttpProbe 10'

  release:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: zulu
          java-version: 17
          cache: maven
      - uses: mamba-org/setup-micromamba@v2
      - run: release/audit licenses bans sources advisories
      - run: release/build
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: |
            target/dist/mcp-graft-*
            target/dist/SHA256SUMS

  # The cross-compiled libraries are not the ones that the job "native" builds.
  released:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04-arm, windows-2022, macos-15, macos-15-intel]
    needs: release
    runs-on: ${{ matrix.system }}
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: zulu
          java-version: 8
      - uses: actions/download-artifact@v4
        with:
          name: release
          path: dist
      - name: Serve a call from the release jar
        shell: bash
        run: |
          mkdir probe && cd probe && jar xf ../dist/mcp-graft-*[0-9].jar
          javac -encoding UTF-8 -cp . -d . ../tests/platforms/src/main/java/io/github/mcpgraft/platforms/*.java
          java io.github.mcpgraft.platforms.HttpProbe 10
