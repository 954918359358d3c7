package com.example.inventory;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.servlet.McpServlet;
import io.github.mcpgraft.spring.SpringHooks;
import javax.servlet.annotation.WebServlet;
import org.springframework.transaction.PlatformTransactionManager;

/** The one file that adds MCP to this WAR. */
@WebServlet(urlPatterns = "/mcp/*", asyncSupported = true, loadOnStartup = 10)
public class McpEntry extends McpServlet {
  @Override
  protected void configure(McpServer.Builder mcp) {
    ProductService products = bean(ProductService.class);
    mcp.apiKey("alice", System.getenv("MCP_KEY")).allowWrites("alice");
    mcp.endpoint(
        "product_names", "GET /pages/products", t -> t.description("All names").readOnly());
    mcp.tool("get_product", products, "getProduct", t -> t.description("One product").readOnly());
    mcp.tool("history", products, "history", t -> t.description("What was withdrawn").readOnly());
    mcp.tool(
        "search_products",
        products,
        "search",
        t ->
            t.description("Search products by name")
                .readOnly()
                .inputs("filter.name")
                .input("pageNum", page -> page.defaultValue(1).min(1))
                .input("pageSize", size -> size.defaultValue(20).range(1, 50))
                .outputs("id", "name", "price"));
    mcp.tool(
        "withdraw_products",
        products,
        "withdraw",
        t ->
            t.description("Take products off sale, all or none")
                .writes()
                .input("ids", ids -> ids.size(1, 20))
                .expectRowPer("ids")
                .aroundCall(SpringHooks.transaction(bean(PlatformTransactionManager.class))));
  }
}
