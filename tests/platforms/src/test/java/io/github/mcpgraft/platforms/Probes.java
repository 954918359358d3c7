package io.github.mcpgraft.platforms;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Jvm;
import io.github.mcpgraft.support.Outside;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Runs {@link HttpProbe} against the packaged jar. */
final class Probes {
  static final String BRIDGE = "io/github/mcpgraft/internal/bridge/";

  private Probes() {}

  static Jvm probe(String... options) {
    return Jvm.main(HttpProbe.class).classPath(Outside.jar(), jar("probes")).options(options);
  }

  static Path jar(String name) {
    return Outside.file("tests/platforms/target/" + name + ".jar");
  }

  /** Returns what the child printed on standard error. */
  static String assertServes(Child child) {
    assertThat(child.finish()).isEqualToIgnoringWhitespace("served");
    return child.stderr();
  }

  /** Returns the child's complaint. */
  static String failureOf(Child started) {
    try (Child child = started) {
      assertThat(child.awaitExit()).as(child.output()).isEqualTo(1);
      return child.stderr();
    }
  }

  /** Takes this machine's library out of the jar. */
  static Path install(Path folder) throws IOException {
    try (FileSystem jar = FileSystems.newFileSystem(Outside.jar(), (ClassLoader) null);
        Stream<Path> files = Files.walk(jar.getPath(BRIDGE))) {
      Path library = files.filter(file -> file.toString().contains("mcp_graft.")).findAny().get();
      return Files.copy(library, folder.resolve(library.getFileName().toString()));
    }
  }
}
