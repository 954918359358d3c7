/** JMX, the logging context and audit delivery. */
package io.github.mcpgraft.internal.observe;
