package io.github.mcpgraft.hosts;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.hosts.ShiroTest.Staff;
import io.github.mcpgraft.servlet.McpServlet;
import io.github.mcpgraft.servlet.ServletServerTransport;
import io.github.mcpgraft.shiro.ShiroUsers;
import io.github.mcpgraft.spring.EnableMcp;
import io.github.mcpgraft.spring.McpConfigurer;
import io.github.mcpgraft.spring.SpringHooks;
import io.github.mcpgraft.spring.SpringUsers;
import javax.servlet.ServletContext;
import javax.servlet.ServletRegistration;
import javax.servlet.annotation.WebServlet;
import org.apache.shiro.mgt.SecurityManager;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.transaction.PlatformTransactionManager;

/** The code that the manual shows for servlets and Spring. */
final class Documented {
  interface OrderService {}

  interface StaffService {
    Staff findActive(String name);
  }

  static final class War {
    @WebServlet(urlPatterns = "/mcp/*", asyncSupported = true, loadOnStartup = 10)
    public class McpEntry extends McpServlet {
      @Override
      protected void configure(McpServer.Builder mcp) {
        mcp.apiKey("alice", System.getenv("MCP_KEY"))
            .readOnlyTools(bean(OrderService.class), "getOrder", "listRecentOrders");
      }
    }
  }

  @Configuration
  @EnableMcp
  public class McpEntry {
    @Bean
    McpConfigurer mcp(OrderService orders, UserDetailsService users) {
      return mcp -> mcp.runAs(SpringUsers.from(users)).readOnlyTools(orders, "getOrder");
    }
  }

  void byHand(ServletContext context, Object tools, String key) {
    ServletServerTransport transport = new ServletServerTransport();
    McpServer.sync(transport).apiKey("alice", key).tools(tools).register();
    ServletRegistration.Dynamic servlet = context.addServlet("mcp", transport);
    servlet.addMapping("/mcp/*");
    servlet.setAsyncSupported(true);
    servlet.setLoadOnStartup(1);
  }

  void shiro(McpServer.Builder mcp, SecurityManager securityManager, StaffService staff) {
    mcp.runAs(ShiroUsers.from(securityManager, staff::findActive));
  }

  void oneAccount(McpServer.Builder mcp, UserDetailsService users) {
    mcp.runAs(SpringUsers.from(users).compose(caller -> "reporting"));
  }

  void ownPrincipal(McpServer.Builder mcp) {
    mcp.applicationLogin(Staff.class, Staff::getLoginName);
  }

  void transaction(McpServer.Builder mcp, PlatformTransactionManager transactions) {
    mcp.configure("close_orders", t -> t.aroundCall(SpringHooks.transaction(transactions)));
  }

  void ownHook(McpServer.Builder mcp, ThreadLocal<String> tenant) {
    mcp.aroundCall(
        call -> {
          String before = tenant.get();
          tenant.set(call.context().caller().attribute("tenant"));
          try {
            call.proceed();
          } finally {
            tenant.set(before);
          }
        });
  }
}
