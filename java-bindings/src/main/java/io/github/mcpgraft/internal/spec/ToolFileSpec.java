package io.github.mcpgraft.internal.spec;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A server's tool file, and what it may refer to. */
public final class ToolFileSpec {
  /** Null if the server has none. */
  public Path path;

  public final Map<String, Object> namedBeans = new LinkedHashMap<>();
  public final List<BeanContainer> containers = new ArrayList<>();

  /** Whether an entry point has read the settings that come before a builder, such as the path. */
  public boolean readByEntryPoint;

  /** Applies what overrides the file, as properties do. */
  public Runnable overrides = () -> {};
}
