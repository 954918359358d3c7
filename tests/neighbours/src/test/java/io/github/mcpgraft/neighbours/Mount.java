package io.github.mcpgraft.neighbours;

/** Where MCP is served. The host's page is always in Tomcat. */
enum Mount {
  LISTENER,
  TOMCAT
}
