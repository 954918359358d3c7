/**
 * Turns a service's methods into tools for AI assistants, over the Model Context Protocol.
 *
 * <p>Mark methods with {@link io.github.mcpgraft.Tool}, or name them on the builder, and start a
 * {@link io.github.mcpgraft.McpServer}:
 *
 * <pre>{@code
 * McpServer.sync(new HttpServerTransport(8090))
 *     .apiKey("alice", System.getenv("ALICE_KEY"))
 *     .readOnlyTools(orderService, "findOrder")
 *     .register()
 *     .start();
 * }</pre>
 *
 * <p>A Spring application uses {@code spring.EnableMcp} instead, and a WAR extends {@code
 * servlet.McpServlet}. Nothing under {@code io.github.mcpgraft.internal} is part of the API.
 */
package io.github.mcpgraft;
