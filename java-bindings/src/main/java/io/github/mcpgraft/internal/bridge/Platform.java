package io.github.mcpgraft.internal.bridge;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Locale;

/** Names the build of the native library that fits a JVM, such as {@code linux-gnu-x86_64}. */
final class Platform {
  private Platform() {}

  static String ofThisJvm() {
    return of(
        System.getProperty("os.name"), System.getProperty("os.arch"), Paths.get("/proc/self/maps"));
  }

  /** An unknown system or processor keeps its own name, for which the jar has no library. */
  static String of(String osName, String osArch, Path memoryMap) {
    String system = osName.toLowerCase(Locale.ROOT);
    if (system.startsWith("windows")) {
      system = "windows";
    } else if (system.startsWith("mac")) {
      system = "macos";
    } else if (system.equals("linux")) {
      system = usesMusl(memoryMap) ? "linux-musl" : "linux-gnu";
    }
    String cpu = osArch.toLowerCase(Locale.ROOT);
    return system + "-" + cpu.replace("amd64", "x86_64").replace("arm64", "aarch64");
  }

  static String fileName(String platform) {
    if (platform.startsWith("windows")) {
      return "mcp_graft.dll";
    }
    return platform.startsWith("macos") ? "libmcp_graft.dylib" : "libmcp_graft.so";
  }

  /** What counts is this JVM's libc. Alpine can run a glibc JVM, and Debian can have musl. */
  private static boolean usesMusl(Path memoryMap) {
    try {
      return new String(Files.readAllBytes(memoryMap), StandardCharsets.ISO_8859_1)
          .contains("/ld-musl-");
    } catch (IOException unreadable) {
      return false;
    }
  }
}
