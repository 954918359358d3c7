package io.github.mcpgraft.internal.host.web;

/** The path at which a filter answers. */
public final class MountPath {
  /** Where it answers unless told otherwise. */
  public static final String DEFAULT = "/mcp";

  private MountPath() {}

  /** Reads {@code mcp}, {@code /mcp/} and the mapping {@code /mcp/*} all as {@code /mcp}. */
  public static String normalise(String path) {
    String bare = path.trim().replaceAll("^/+|/+\\*?$", "");
    if (!bare.matches("[\\w.~/-]+")) {
      throw new IllegalArgumentException(
          "The MCP path must be like /mcp, of letters, digits and ._~- only, but is \""
              + path
              + "\".");
    }
    return "/" + bare;
  }
}
