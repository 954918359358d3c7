/** Users and hooks for an application in a Java EE server. */
package io.github.mcpgraft.javaee;
