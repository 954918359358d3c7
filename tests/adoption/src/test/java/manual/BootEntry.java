package manual;

import io.github.mcpgraft.spring.EnableMcp;
import io.github.mcpgraft.spring.McpConfigurer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import shop.service.OrderService;

@Configuration
@EnableMcp
public class BootEntry {
  @Bean
  McpConfigurer orderTools(OrderService orders) {
    return mcp ->
        mcp.apiKey("assistant", System.getenv("MCP_KEY"))
            .tool("get_order", orders, "get", t -> t.description("Look up an order").readOnly());
  }
}
