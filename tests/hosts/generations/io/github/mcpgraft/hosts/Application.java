package io.github.mcpgraft.hosts;

import io.github.mcpgraft.McpTool;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.spring.EnableMcp;
import io.github.mcpgraft.spring.McpConfigurer;
import io.github.mcpgraft.spring.SpringUsers;
import java.security.Principal;
import java.util.concurrent.Callable;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.security.access.annotation.Secured;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.WebRequest;

/** An application with Boot's default security, which lets nobody past without a password. */
@SpringBootApplication
@EnableMcp
public class Application {
  @Bean
  UserDetailsService users() {
    return name ->
        new User(name, "unused", AuthorityUtils.createAuthorityList("ROLE_USER", "greet:" + name));
  }

  @Bean
  McpConfigurer mcp(UserDetailsService users, Greetings greetings) {
    return mcp ->
        mcp.runAs(SpringUsers.from(users))
            .applicationDecidesWrites()
            .endpoint("hello", "GET /greet", t -> t.description("Greets").readOnly())
            .endpoint("sign", "POST /cards/{id}", t -> t.description("Signs a card").writes())
            .tool(
                "greet",
                greetings,
                "greet",
                t -> t.description("Greets").readOnly().requiresAuthority("greet:alice"));
  }

  /** Its cost is hidden only by a mix-in. */
  public static class Product {
    public String name = "pen";
    public int cost = 3;
  }

  /** A tool bean behind a proxy. */
  @Service
  @McpTool
  public static class Probes {
    @Autowired
    @Qualifier("entityManagerFactory")
    private Object entityManagerFactory;

    @Tool(description = "The user, and whether a transaction is open", readOnly = true)
    @Transactional
    public String state() {
      return SecurityContextHolder.getContext().getAuthentication().getName()
          + " "
          + TransactionSynchronizationManager.isActualTransactionActive();
    }

    @Tool(description = "Whether a JPA session is open", readOnly = true)
    public boolean session() {
      return TransactionSynchronizationManager.hasResource(entityManagerFactory);
    }

    @Tool(description = "A product", readOnly = true)
    public Product product() {
      return new Product();
    }
  }

  /** A service whose guards are on its methods. */
  @Service
  public static class Catalog {
    @PreAuthorize("hasAuthority('greet:alice')")
    public String rename(long id, Product product) {
      return product.name;
    }

    @Secured("ROLE_ADMIN")
    public String clear() {
      return "cleared";
    }
  }

  /** A controller. */
  @RestController
  public static class Greetings {
    @PostMapping("/cards/{id}")
    @PreAuthorize("hasAuthority('greet:alice')")
    public Callable<String> sign(
        @PathVariable("id") long id, @RequestBody Product product, Principal user) {
      return () -> id + " " + product.name + " " + user.getName();
    }

    @GetMapping("/greet")
    public String greet(@RequestParam("word") String text, Principal user, WebRequest request) {
      return text + " " + user.getName() + " of " + request.getHeader("X-Tenant");
    }
  }
}
