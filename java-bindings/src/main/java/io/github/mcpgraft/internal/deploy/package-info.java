/** What the Spring and WAR entry points share: starting a server, and its properties. */
package io.github.mcpgraft.internal.deploy;
