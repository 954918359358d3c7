package io.github.mcpgraft.replicas;

import io.github.mcpgraft.support.Outside;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;

/** The tests use the very settings that the manual shows. */
final class Manual {
  private Manual() {}

  static String block(String language) throws IOException {
    byte[] page = Files.readAllBytes(Outside.file("docs/guide/replicas.md"));
    return new String(page, StandardCharsets.UTF_8)
        .split("```" + language)[1].split("```")[0].trim();
  }
}
