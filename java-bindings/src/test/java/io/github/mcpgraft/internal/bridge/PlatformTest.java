package io.github.mcpgraft.internal.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlatformTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "Linux, amd64, /lib64/ld-2.17.so, linux-gnu-x86_64",
    "Linux, aarch64, /lib/ld-linux-aarch64.so.1, linux-gnu-aarch64",
    "Linux, amd64, /lib/ld-musl-x86_64.so.1, linux-musl-x86_64",
    "Linux, aarch64, /lib/ld-musl-aarch64.so.1, linux-musl-aarch64",
    // Alpine with a glibc JVM, a folder that merely mentions musl, and no /proc at all.
    "Linux, amd64, /usr/glibc-compat/lib/ld-linux-x86-64.so.2, linux-gnu-x86_64",
    "Linux, amd64, /home/musl/jdk/lib/libjava.so, linux-gnu-x86_64",
    "Linux, amd64, , linux-gnu-x86_64",
    "Windows Server 2019, amd64, , windows-x86_64",
    "Mac OS X, x86_64, , macos-x86_64",
    "Mac OS X, arm64, , macos-aarch64",
    "Linux, i386, , linux-gnu-i386",
    "Windows 10, x86, , windows-x86",
    "AIX, ppc64, , aix-ppc64",
  })
  void thePlatformFollowsTheJvmAndItsOwnLibc(String os, String cpu, String mapped, String expected)
      throws IOException {
    Path map = folder.resolve("maps");
    if (mapped != null) {
      Files.write(map, Collections.singleton("7f10-7f20 r-xp 00000000 08:01 42    " + mapped));
    }
    assertThat(Platform.of(os, cpu, map)).isEqualTo(expected);
  }
}
