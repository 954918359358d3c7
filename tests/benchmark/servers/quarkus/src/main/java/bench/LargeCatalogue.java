package bench;

import io.quarkiverse.mcp.server.McpConnection;
import io.quarkiverse.mcp.server.ToolFilter;
import io.quarkiverse.mcp.server.ToolManager;
import io.quarkiverse.mcp.server.ToolResponse;
import io.quarkus.arc.properties.IfBuildProperty;
import io.quarkus.runtime.Startup;
import io.quarkus.security.identity.SecurityIdentity;
import jakarta.inject.Inject;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;

/** A thousand more tools, of which the caller may see every second one. */
@Singleton
@IfBuildProperty(name = "secured", stringValue = "true")
public class LargeCatalogue implements ToolFilter {
  // Lazily, since the manager is itself given this filter.
  @Inject Provider<ToolManager> tools;
  @Inject SecurityIdentity caller;

  @Startup
  void addTools() {
    for (int i = 0; i < 1000; i++) {
      tools
          .get()
          .newTool((i % 2 == 0 ? "open_" : "admin_") + i)
          .setDescription("Look up one order")
          .addArgument("orderNo", "Order number", true, String.class)
          .setHandler(arguments -> ToolResponse.success("found"))
          .register();
    }
  }

  @Override
  public boolean test(ToolManager.ToolInfo tool, McpConnection connection) {
    return !tool.name().startsWith("admin_") || caller.hasRole("admin");
  }
}
