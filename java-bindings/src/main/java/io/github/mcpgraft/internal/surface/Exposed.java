package io.github.mcpgraft.internal.surface;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** What one tool, resource or prompt lays open. Nothing is worked out until a snapshot asks. */
public final class Exposed {
  /** Every path that can come back, such as {@code dept.deptName}, each with any note on it. */
  public Supplier<Collection<String>> outputs = Collections::emptyList;

  /** Guards that Java applies and the engine's policy does not show, such as "authority admin". */
  public final List<String> guards = new ArrayList<>();

  /** The engine's list that it is in: tools, resources or prompts. */
  public String kind;

  /** What the engine was told of it. */
  public Map<String, Object> definition;
}
