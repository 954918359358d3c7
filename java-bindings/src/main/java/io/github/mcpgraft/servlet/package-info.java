/** The entry classes of a WAR, and the transport for a servlet container. */
package io.github.mcpgraft.servlet;
