package io.github.mcpgraft.internal.cli.common;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Finds Java sources. */
public final class SourceTree {
  private SourceTree() {}

  /** The Java files under these folders, in order; each folder must hold one. */
  public static List<Path> filesUnder(List<Path> roots) throws IOException {
    List<Path> files = new ArrayList<>();
    for (Path root : roots) {
      int before = files.size();
      if (Files.exists(root)) {
        try (Stream<Path> tree = Files.walk(root.toRealPath())) {
          tree.filter(file -> file.toString().endsWith(".java") && Files.isRegularFile(file))
              .sorted()
              .forEach(files::add);
        }
      }
      if (files.size() == before) {
        throw new IOException(
            "There is no .java file under " + root + ". Name a folder such as src/main/java.");
      }
    }
    return files;
  }
}
