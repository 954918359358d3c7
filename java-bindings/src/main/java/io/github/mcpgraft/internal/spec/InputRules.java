package io.github.mcpgraft.internal.spec;

import io.github.mcpgraft.Lookup;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What a team has said of one tool's inputs. */
public final class InputRules {
  /** The paths: from inside a lone bean parameter, else from a parameter's name. */
  public final InputRule root = new InputRule();

  /** Only the bean properties that are named may be set. */
  public boolean restricted;

  /** The tool is declared to change nothing. */
  public boolean readOnly;

  /** The tool is declared to change something. */
  public boolean writes;

  /** The parameters' names, or null. */
  public List<String> parameterNames;

  /** The path of the id by which an update loads the stored entity, or null. */
  public String storedId;

  /** Loads that entity. */
  public Lookup<Object> stored;

  /** The properties of that entity which the loader may leave empty. */
  public final Set<String> mayBeEmpty = new LinkedHashSet<>(0);

  /** How rows are paged. */
  public final PagingRules paging = new PagingRules();

  /** Whether the team has said anything of the inputs. */
  public boolean saysAnything() {
    return restricted || !root.children.isEmpty() || paging.mode != PagingRules.Mode.NONE;
  }
}
