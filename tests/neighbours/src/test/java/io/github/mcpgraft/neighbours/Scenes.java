package io.github.mcpgraft.neighbours;

import io.github.mcpgraft.support.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.EnumMap;
import java.util.Map;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A scene on each mount for a class's cases to share, so that what one leaves meets the next. */
final class Scenes implements AfterAllCallback {
  private final Class<? extends Setup> setup;
  private final Map<Mount, Scene> started = new EnumMap<>(Mount.class);

  Scenes(Class<? extends Setup> setup) {
    this.setup = setup;
  }

  Scene on(Mount mount) {
    return started.computeIfAbsent(mount, absent -> new Scene(mount, newFolder(), setup));
  }

  private static Path newFolder() {
    return Unchecked.get(
        () -> Files.createTempDirectory(Paths.get("target").toAbsolutePath(), "scene"));
  }

  @Override
  public void afterAll(ExtensionContext context) {
    started.values().forEach(Scene::close);
  }
}
