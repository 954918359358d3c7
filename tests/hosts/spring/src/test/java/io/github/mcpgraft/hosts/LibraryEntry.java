package io.github.mcpgraft.hosts;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.ToolBuilder;
import io.github.mcpgraft.spring.EnableMcp;
import io.github.mcpgraft.spring.McpConfigurer;
import io.github.mcpgraft.spring.SpringUsers;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.security.core.userdetails.UserDetailsService;

/** The manual's entry class for {@link Library}. */
@Configuration
@EnableMcp
public class LibraryEntry {
  @Bean
  McpConfigurer mcp(UserDetailsService users) {
    return mcp -> {
      mcp.runAs(SpringUsers.from(users)).applicationDecidesWrites();
      mcp.endpoint("get_book", "GET /books/{id}", t -> t.description("One book").readOnly());
      mcp.endpoint("add_note", "POST /books/{id}/notes", t -> t.description("Add a note").writes());
    };
  }

  /** It is apart, so that the manual can show the first bean alone. */
  @Configuration
  static class More {
    @Bean
    McpConfigurer more() {
      return More::configure;
    }

    private static void configure(McpServer.Builder mcp) {
      mcp.endpoint(
          "find_books",
          "GET /books",
          t ->
              t.readOnly()
                  .inputs("title")
                  .input("params.from", from -> from.lifted().datePattern("yyyy-MM-dd"))
                  .pagedByRequest("pageNum", "rows")
                  .outputs("id", "title", "status", "phone")
                  .labels("status", "0", "on the shelf", "1", "lent")
                  .mask("phone", 3, 4));
      mcp.endpoint(
          "change_book",
          "PUT /books",
          t -> t.writes().inputs("id", "title", "price").loadFirst("GET /books/{id}"));
      mcp.endpoint(
          "remove_book",
          "DELETE /admin/books/{id}",
          t ->
              t.destructive()
                  .confirmationLookup("GET /books/{id}")
                  .confirmation("Remove {title}, worth {price}?"));
      mcp.endpoint("save_book", "PUT /books", ToolBuilder::writes);
      mcp.endpoint("remove_books", "DELETE /books/{ids}", t -> t.writes().expectRowPer("ids"));
      mcp.endpoint(
          "query",
          "GET /query",
          t -> t.readOnly().input("params.from", from -> from.lifted().datePattern("dd/MM/yyyy")));
      for (String path : "books admin/shelf tags/{tag} caller old".split(" ")) {
        mcp.endpoint(path.split("/")[0], "GET /" + path, ToolBuilder::readOnly);
      }
      for (String name : "alice bob carol disabled".split(" ")) {
        mcp.apiKey(name, Accounts.keyOf(name));
      }
    }
  }
}
