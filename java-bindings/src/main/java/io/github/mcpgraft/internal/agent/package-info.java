/**
 * The Java agent. It runs before the application, in the system class loader, so it touches neither
 * logging nor JMX. The server itself runs in a loader of its own, below the application's.
 */
package io.github.mcpgraft.internal.agent;
