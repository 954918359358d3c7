package store;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.servlet.McpServlet;
import java.nio.file.Paths;

/** The store as a WAR, with OAuth, tools behind a search, and audit records that go to a sink. */
public class StoreEntry extends McpServlet {
  private static final long serialVersionUID = 1L;

  @Override
  protected void configure(McpServer.Builder mcp) {
    Store.offer(mcp)
        .oauth(getInitParameter("issuer"))
        .publicUrl(getInitParameter("address"))
        .toolFile(Paths.get(getInitParameter("tools")))
        .toolSearch()
        .auditSink(line -> {});
  }
}
