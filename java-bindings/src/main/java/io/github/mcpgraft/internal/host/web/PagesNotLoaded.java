package io.github.mcpgraft.internal.host.web;

/**
 * A WAR's endpoints cannot be found yet, since a container starts its filters before its servlets.
 */
public final class PagesNotLoaded extends RuntimeException {
  private static final long serialVersionUID = 1L;

  PagesNotLoaded(String servlet) {
    super("MCP starts with the first request to it after the servlet " + servlet + " has loaded.");
  }
}
