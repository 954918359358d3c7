package io.github.mcpgraft;

/**
 * How clients reach a server. Use one of the jar's own: {@link StdioServerTransport}, {@link
 * HttpServerTransport}, {@link SseServerTransport}, {@code servlet.ServletServerTransport} or, in
 * tests, {@code testing.InProcessClient}.
 */
public interface ServerTransport {
  /** What ties this transport to its server. It is of use to that server alone. */
  Object link();
}
