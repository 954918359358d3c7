/** The entry point of a Spring application, with its users and hooks. */
package io.github.mcpgraft.spring;
