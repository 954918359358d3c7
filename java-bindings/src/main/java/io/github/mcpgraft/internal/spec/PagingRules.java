package io.github.mcpgraft.internal.spec;

import java.util.ArrayList;
import java.util.List;

/** What a team has said of how one tool's rows are paged. */
public final class PagingRules {
  /** How a method that takes no page is paged. */
  public enum Mode {
    /** Not at all. */
    NONE,
    /** By cutting a page from all its rows. */
    IN_MEMORY,
    /** By starting PageHelper before the call. */
    PAGE_HELPER,
    /** By HTTP parameters that a controller reads for itself. */
    REQUEST
  }

  /** How the method is paged. */
  public Mode mode = Mode.NONE;

  /** The names of the HTTP parameters for the page's number and size. */
  public String[] requestNames;

  /** The rows on a page when the caller does not say; 0 if the team has not said either. */
  public int defaultSize;

  /** The most rows that a caller may ask for. */
  public int maxSize = 200;

  /** The properties that callers may sort by. Any other might tell them of a hidden value. */
  public final List<String> sortable = new ArrayList<>();
}
