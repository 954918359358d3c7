/** The way of a request to one of the application's own endpoints, and of its user. */
package io.github.mcpgraft.internal.host.endpoint;
